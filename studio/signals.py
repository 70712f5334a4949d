"""Being told to stop, by Ctrl-C, SIGTERM or SIGHUP."""

import _thread
import signal
import sys
import threading
from types import FrameType

STOPS = ("SIGINT", "SIGTERM", "SIGHUP")  # Windows lacks the last


class Stopped(KeyboardInterrupt):
    """Any of them, raised in the main thread so that scratch files are deleted on the way out."""

    number: int = signal.SIGINT  # the latest


def stop_tidily() -> None:
    """Turn each signal to stop into `Stopped`, unless it is being ignored."""
    for number in signal.Signals:
        if number.name in STOPS and signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, _stop)
    sys.unraisablehook = _stop_again


def _stop(number: int, frame: FrameType | None) -> None:
    if not isinstance(sys.exception(), Stopped):  # a second one must not cut the tidying short
        Stopped.number = number
        raise Stopped


def _stop_again(unraisable: "sys.UnraisableHookArgs") -> None:
    """An exception cannot leave a finalizer or a library's callback, and the run would go on."""
    if isinstance(unraisable.exc_value, Stopped):
        threading.Timer(0.01, _thread.interrupt_main, [Stopped.number]).start()
    else:
        sys.__unraisablehook__(unraisable)
