"""Options that several commands take."""

from typing import Annotated

import typer

InvertMask = Annotated[bool, typer.Option("--invert-mask", help="Black is damage.")]
Overwrite = Annotated[
    bool,
    typer.Option("--overwrite", help="Replace a file even if it is not this input's own result."),
]
