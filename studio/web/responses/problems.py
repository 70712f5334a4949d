"""Refusals, as messages that the page can translate."""

from collections.abc import Mapping
from typing import Any, Literal

from starlette.responses import JSONResponse

from engine.errors import InputError, MostlyDamageError
from engine.projects.commands.alternatives import LaterWorkError
from studio.web.responses import Answer

Reason = Literal["inverted", "later-work", "cancelled", "gone"]  # those that the page acts on


class RefusalError(InputError):
    """A refusal with an HTTP status of its own."""

    def __init__(self, status: int, message: str, *values: object) -> None:
        super().__init__(message, *values)
        self.status = status


class CancelledError(RefusalError):
    """The user stopped the work under way."""

    def __init__(self) -> None:
        super().__init__(409, "Cancelled.")


class GoneError(InputError):
    """Something that was only in memory, and that the page can have made again."""


REASONS: dict[type[InputError], Reason] = {
    MostlyDamageError: "inverted",
    LaterWorkError: "later-work",
    CancelledError: "cancelled",
    GoneError: "gone",
}


class Message(Answer):
    """A key of `engine/languages/`, and the values for its places."""

    id: str
    values: "list[Message | str]"

    @staticmethod
    def of(error: InputError) -> "Message":
        """The message of `error`, which may quote another error."""
        values = [Message.of(v) if isinstance(v, InputError) else str(v) for v in error.values]
        return Message(id=error.message_id, values=values)


class Problem(Answer):
    """The body of every refusal."""

    detail: str  # in English, for programs
    message: Message
    reason: Reason | None


def refusal(error: InputError) -> JSONResponse:
    """The response that explains `error`."""
    problem = Problem(detail=str(error), message=Message.of(error), reason=REASONS.get(type(error)))
    status = error.status if isinstance(error, RefusalError) else 400
    return JSONResponse(problem.model_dump(), status)


def invalid(fault: Mapping[str, Any]) -> RefusalError:
    """One of pydantic's complaints about a request, in a user's words."""
    match fault.get("ctx", {}):
        case {"error": InputError() as cause}:
            return RefusalError(422, cause.message_id, *cause.values)
        case {"min_length": 1} if fault["type"] == "string_too_short":
            return RefusalError(422, "That needs some text; spaces alone will not do.")
        case {"max_length": most} if fault["type"] == "string_too_long":
            return RefusalError(422, "That is too long; the limit is {0} characters.", f"{most:,}")
        case {"ge": least}:
            return RefusalError(422, "That number is too small; the least is {0}.", f"{least:,}")
        case {"le": most}:
            return RefusalError(422, "That number is too large; the most is {0}.", f"{most:,.0f}")
        case _:
            return RefusalError(422, "The studio cannot use that value of “{0}”.", fault["loc"][-1])
