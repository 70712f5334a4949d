"""Being told to stop."""

import signal
import sys
from collections.abc import Callable
from types import FrameType


def on_termination(handler: Callable[[int, FrameType | None], object]) -> None:
    """By default SIGTERM and SIGHUP end a process at once, and its scratch files stay."""
    for number in signal.Signals:
        # Under nohup, SIGHUP is ignored and must stay so. Windows has none.
        if number.name in ("SIGTERM", "SIGHUP") and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, handler)


def exit_tidily(number: int, frame: FrameType | None) -> None:
    """With the status that a shell gives for the signal. A second one must not cut that short."""
    on_termination(lambda *_: None)
    sys.exit(128 + number)
