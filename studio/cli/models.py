"""`intonaco models`."""

from engine.networks.catalogue import DEFAULT_MODEL, MURAL_MODELS
from studio.cli.console import print_table


def models() -> None:
    """List the models."""
    rows = [
        (name + " (default)" * (name == DEFAULT_MODEL), about)
        for name, about in MURAL_MODELS.items()
    ]
    print_table([("model", "what it does"), *rows])
