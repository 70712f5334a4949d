"""The finishes. This module imports nothing heavy, so that the command line can list them."""

from typing import Literal, get_args

Finish = Literal["mimetic", "tratteggio", "undertone", "neutral"]
FINISHES: tuple[Finish, ...] = get_args(Finish)


def finish_layer(finish: Finish) -> str:
    """The layer of marks that gives single losses this finish instead of the wall's."""
    return f"finish-{finish}"
