"""What the page is told of the projects, and of all that it can offer."""

from engine.limits import Limits
from engine.murals.finishing.finish_names import Finish
from engine.projects.command import Gesture, Step
from studio.web.responses import Answer


class ListedProject(Answer):
    """One of the visitor's projects."""

    id: str
    name: str
    modified: float


class ListedExample(Answer):
    """An example, and the id that its project has once it is opened."""

    name: str
    project: str


class OfferedTool(Answer):
    """A command that has a `Tool`."""

    kind: str
    fields: list[str]
    label: str
    gesture: Gesture
    step: Step
    shortcut: str
    hint: str


class OfferedExport(Answer):
    """A row of the table of exports."""

    name: str
    label: str
    shows_fill: bool


class Catalogue(Answer):
    """The visitor's projects, and all that the page can offer."""

    projects: list[ListedProject]
    examples: list[ListedExample]
    models: dict[str, str]  # with what each does
    finishes: list[Finish]
    tools: list[OfferedTool]
    exports: list[OfferedExport]
    first_class: str
    limits: Limits
    idle_hours: float | None  # after which a hosted studio deletes the visitor's work
