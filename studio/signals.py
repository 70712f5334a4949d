"""Being told to stop."""

import signal
from collections.abc import Callable
from types import FrameType


def on_termination(handler: Callable[[int, FrameType | None], object]) -> None:
    """By default SIGTERM and SIGHUP end a process at once, and its scratch files stay."""
    for number in signal.Signals:
        # Under nohup, SIGHUP is ignored and must stay so. Windows has none.
        if number.name in ("SIGTERM", "SIGHUP") and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, handler)
