"""How a picture was made, recorded in its XMP beside whatever the photographer put there."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple
from xml.dom import minidom
from xml.parsers.expat import ExpatError

from engine import __version__

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
IPTC = "http://iptc.org/std/Iptc4xmpExt/2008-02-29/"
OURS = "urn:intonaco:1/"
SOURCE_TYPES = "http://cv.iptc.org/newscodes/digitalsourcetype/"
BLANK = f'<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="{RDF}"/></x:xmpmeta>'.encode()


class Method(NamedTuple):
    """A model, named as exactly as is needed to run it again."""

    model: str
    weights: str | None  # the SHA-256 of a network's file
    blender: str | None = None  # and of the texture stage's
    precision: str | None = None  # of the networks' arithmetic
    judge: str | None = None  # the SHA-256 of the network that weighs repeats


@dataclass(frozen=True)
class Provenance:
    """What a picture's XMP says of how it was made."""

    methods: tuple[Method, ...]
    finishes: tuple[str, ...]
    treatments: tuple[str, ...] = ()  # what else was done, such as recolouring

    def added_to(self, xmp: bytes) -> bytes:
        """`xmp` with this record in it. Raises ValueError if it is there but is not XMP."""
        try:
            document = minidom.parseString(xmp.rstrip(b"\0") or BLANK)
        except ExpatError as error:
            raise ValueError("not XML") from error
        (root,) = document.getElementsByTagNameNS(RDF, "RDF")
        earlier = _take(root, IPTC, "DigitalSourceType").lower()
        models, weights = [m.model for m in self.methods], [m.weights for m in self.methods]
        # Restoring again with a classical method does not undo a network's earlier work.
        learned = any(weights) or "trainedalgorithmicmedia" in earlier
        source_type = "compositeWithTrainedAlgorithmicMedia" if learned else "composite"
        siblings = root.getElementsByTagNameNS(RDF, "Description")
        description = document.createElementNS(RDF, "rdf:Description")
        for name, value in {
            "xmlns:rdf": RDF,
            "xmlns:Iptc4xmpExt": IPTC,
            "xmlns:intonaco": OURS,
            "rdf:about": siblings[0].getAttributeNS(RDF, "about") if siblings else "",
            "Iptc4xmpExt:DigitalSourceType": SOURCE_TYPES + source_type,
        }.items():
            description.setAttribute(name, value)
        lists: dict[str, Iterable[str | None]] = {
            "Model": models,
            "Weights": weights,
            "Blender": [method.blender for method in self.methods],
            "Judge": [method.judge for method in self.methods],
            "Precision": [method.precision for method in self.methods],
            "Version": [__version__],
            "Finish": self.finishes,
            "Treatment": self.treatments,
        }
        for name, values in lists.items():
            if listed := dict.fromkeys(
                filter(None, [*_take(root, OURS, name).split(", "), *values])
            ):
                description.setAttribute(f"intonaco:{name}", ", ".join(listed))
        root.appendChild(description)
        return "".join(node.toxml() for node in document.childNodes).encode()


def _take(root: minidom.Element, namespace: str, name: str) -> str:
    """Remove a property, which XMP may spell as an attribute or an element, and return its text."""
    text = ""
    for description in root.getElementsByTagNameNS(RDF, "Description"):
        if description.hasAttributeNS(namespace, name):
            text = description.getAttributeNS(namespace, name)
            description.removeAttributeNS(namespace, name)
        for element in description.getElementsByTagNameNS(namespace, name):
            parts = (node.nodeValue or "" for node in element.childNodes)
            text = element.getAttributeNS(RDF, "resource") or "".join(parts)
            description.removeChild(element)
    return text
