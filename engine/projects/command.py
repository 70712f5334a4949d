"""What a command is. The commands themselves are in `commands/`."""

from abc import abstractmethod
from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar, Literal, NamedTuple

from engine.progress import Progress
from engine.projects.edits import Edit, Record

if TYPE_CHECKING:
    from engine.projects.open_project import OpenProject


Gesture = Literal["click", "stroke", "loop", "line"]
Step = Literal["mark", "fill", "review", "record"]  # of the panel


class Tool(NamedTuple):
    """How the page offers a command that needs no code of its own there.

    The page fills in those of the command's fields that it knows: `points`, or a click's `point`
    and `reach`; the brush's `radius`; and the chosen `layer`.
    """

    label: str
    gesture: Gesture
    step: Step = "mark"
    shortcut: str = ""
    hint: str = ""


class Command(Record):
    """Something that a user wants of a project. A subclass's `kind` is its name in JSON."""

    # A hosted studio rations all but instant commands. A long one has progress, and can be
    # cancelled; other commands may overtake it.
    effort: ClassVar[Literal["instant", "brief", "long"]] = "instant"
    tool: ClassVar[Tool | None] = None

    @abstractmethod
    def edits(self, opened: "OpenProject", progress: Progress) -> Iterable[Edit]:
        """What it comes to in the project as it is now. Raises InputError to refuse."""
