import ast
import json
import re
from html.parser import HTMLParser
from pathlib import Path

import pytest

from engine.datasets.doric.order import PLANS
from engine.evaluation.ratings import CRITERIA
from engine.imaging.omissions import Omission
from engine.languages import catalogue
from engine.murals.finishing.finish_names import FINISHES
from engine.networks.catalogue import MURAL_MODELS, OWN
from engine.projects.commands import COMMANDS
from engine.projects.edits import STARTING_CLASSES
from engine.projects.exports import EXPORTS
from engine.projects.overlays import BASES
from studio.web.hosting.password import WORDS, WRONG

ROOT = Path(__file__).parents[2]
STATIC = ROOT / "studio/web/static"
UNTRANSLATED = {"", *"×‹›", "Intonaco", "JPEG", "English", "Español", "中文", *"0123"}
SHOWN_IN_THE_STUDIO = [
    *(f"engine/imaging/{n}.py" for n in ("bands", "headers", "kinds", "masks", "reading", "tiffs")),
    "engine/imaging/wall.py",
    "engine/murals/marking/cracks.py",
    "engine/murals/finishing/recolouring.py",
    "engine/murals/filling/steers.py",
    "engine/murals/marking/wand.py",
    "engine/projects",
    "studio/web/routes",
    "studio/web/sessions",
]


class PageText(HTMLParser):
    def __init__(self):
        super().__init__()
        self.found = set()

    def handle_data(self, data):
        self.found.add(data.strip())

    def handle_starttag(self, tag, attributes):
        self.found |= {value for name, value in attributes if name in ("aria-label", "placeholder")}


def messages():
    """The first argument of each InputError, with its values numbered."""
    for place in SHOWN_IN_THE_STUDIO:
        for path in [ROOT / place] if place.endswith(".py") else (ROOT / place).rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_text("utf-8"))):
                if isinstance(node, ast.Call) and getattr(node.func, "id", "") in (
                    "InputError",
                    "EmptyMaskError",
                    "LaterWorkError",
                    "MostlyDamageError",
                ):
                    parts, number = getattr(node.args[0], "values", node.args[:1]), iter(range(9))
                    yield "".join(
                        p.value if isinstance(p, ast.Constant) else f"{{{next(number)}}}"
                        for p in parts
                    )


def english():
    page = PageText()
    page.feed("".join(path.read_text("utf-8") for path in STATIC.glob("*.html")))
    sources = [*STATIC.glob("*.js"), ROOT / "engine/projects/templates/report.html"]
    calls = re.findall(r'\bt\(\s*("[^"]*")', "".join(path.read_text("utf-8") for path in sources))
    names = [
        *FINISHES,
        *PLANS,
        *CRITERIA,
        OWN,
        *Omission,
        *WORDS,
        WRONG,
        *MURAL_MODELS.values(),
        *(each.label for each in EXPORTS),
        *(each.tool.label for each in COMMANDS if each.tool),
        *(label for label, _ in BASES.values()),
        *(each.name for each in STARTING_CLASSES),
    ]
    return {*page.found, *map(json.loads, calls), *names, *messages()} - UNTRANSLATED


@pytest.mark.parametrize("language", ["es", "zh"])
def test_everything_is_translated_with_its_values(language):
    assert english() - catalogue(language).keys() == set()
    assert catalogue(language).keys() == catalogue("es").keys()
    for text, translation in catalogue(language).items():
        assert sorted(re.findall(r"{\d}", text)) == sorted(re.findall(r"{\d}", translation))
