import ast
import json
import re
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

ROOT = Path(__file__).parents[2]
UNTRANSLATED = {"", "JPEG"}
SHOWN_IN_THE_STUDIO = [
    *(f"engine/imaging/{n}.py" for n in ("bands", "headers", "kinds", "masks", "reading", "tiffs")),
    "engine/imaging/wall.py",
    "engine/murals/finishing/recolouring.py",
    "engine/murals/filling/steers.py",
    *(f"engine/murals/marking/{n}.py" for n in ("cracks", "photographs", "picking")),
    "engine/projects",
    "studio/web/app.py",
    "studio/web/hosting/password.py",
    "studio/web/hosting/storage.py",
    "studio/web/responses",
    "studio/web/routes",
    "studio/web/sessions",
]
REFUSALS = re.compile("(Input|EmptyMask|LaterWork|MostlyDamage|Gone|Refusal)Error")


def messages():
    """The id of each refusal. An f-string has none, so no translation is found for it."""
    for place in SHOWN_IN_THE_STUDIO:
        for path in [ROOT / place] if place.endswith(".py") else (ROOT / place).rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_text("utf-8"))):
                if isinstance(node, ast.Call) and REFUSALS.match(getattr(node.func, "id", "")):
                    message = node.args[node.func.id == "RefusalError"]
                    if isinstance(message, ast.JoinedStr):
                        yield ast.unparse(message)
                    elif isinstance(message, ast.Constant):
                        yield message.value


def english():
    sources = [
        *(ROOT / "studio/web/static").rglob("*.js"),
        ROOT / "studio/web/hosting/password.html",
        ROOT / "engine/projects/templates/report.html",
    ]
    calls = re.findall(r'\bt\(\s*("[^"]*")', "".join(path.read_text("utf-8") for path in sources))
    names = [
        *FINISHES,
        *PLANS,
        *CRITERIA,
        OWN,
        *Omission,
        *MURAL_MODELS.values(),
        *(each.label for each in EXPORTS),
        *(text for each in COMMANDS if each.tool for text in (each.tool.label, each.tool.hint)),
        *(label for label, _ in BASES.values()),
        *(each.name for each in STARTING_CLASSES),
    ]
    return {*map(json.loads, calls), *names, *messages()} - UNTRANSLATED


@pytest.mark.parametrize("language", ["es", "zh"])
def test_everything_is_translated_with_its_values(language):
    assert english() - catalogue(language).keys() == set()
    assert catalogue(language).keys() == catalogue("es").keys()
    for text, translation in catalogue(language).items():
        assert sorted(re.findall(r"{\d}", text)) == sorted(re.findall(r"{\d}", translation))
