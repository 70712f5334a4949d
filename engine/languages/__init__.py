"""Translations of the interface and the report. Each file maps English to one language."""

import json
from functools import cache
from pathlib import Path
from typing import Literal

Language = Literal["en", "es", "zh"]


@cache
def catalogue(language: Language) -> dict[str, str]:
    """The language's text for each English one."""
    path = Path(__file__).with_name(f"{language}.json")
    return {} if language == "en" else json.loads(path.read_text("utf-8"))


def translate(language: Language, text: str, *values: object) -> str:
    """`values` take the places {0}, {1} and so on. Text with no translation comes back as it is."""
    translated = catalogue(language).get(text, text)
    return translated.format(*values) if values else translated
