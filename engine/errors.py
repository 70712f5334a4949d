"""The error that every entry point shows as it is."""


class InputError(ValueError):
    """Something that the user can put right. The message is one sentence that names the cause.

    A message that the studio shows has places {0}, {1} for its `values`. It is then its own id in
    `engine/languages/`, whatever the values are.
    """

    def __init__(self, message: str, *values: object) -> None:
        super().__init__(message.format(*values) if values else message)
        self.message_id, self.values = message, values


class MostlyDamageError(InputError):
    """A mask that looks inverted. Each entry point adds how to invert it, and how to insist."""


class EmptyMaskError(InputError):
    """A mask that marks nothing."""


class ExistingFileError(InputError):
    """A file that may be replaced only if the user says so."""

    def __str__(self) -> str:
        return self.advising("pass overwrite=True")

    def advising(self, remedy: str) -> str:
        """The message, with the entry point's own way to insist."""
        return f"{self.args[0]}: choose another name, or {remedy} to replace it."
