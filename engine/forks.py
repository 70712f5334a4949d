"""Lets the public functions work in a forked process, such as a `multiprocessing.Pool`'s.

libvips and OpenMP keep threads, which a fork does not copy. A child would wait for them for ever,
and libvips cannot be started again. So once they have run, a child hands its calls to a fresh
interpreter.
"""

import os
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NamedTuple

from engine.arguments import Arguments, Returned

_used_in: int | None = None  # the process in which the first call ran
_thread = threading.local()  # each has its own helper


class Callback(NamedTuple):
    """Stands in the helper for a function among the arguments, and runs it in the caller."""

    key: int | str

    def __call__(self, *arguments: object) -> object:
        _thread.caller.send(("callback", (self.key, arguments)))
        return _thread.caller.recv()


def fork_safe(function: Callable[Arguments, Returned]) -> Callable[Arguments, Returned]:
    """`function` must be importable by its name."""

    @wraps(function)
    def call(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Returned:
        global _used_in
        _used_in = _used_in or os.getpid()
        if _used_in == os.getpid():
            return function(*arguments, **keywords)
        return _delegate(function, {**dict(enumerate(arguments)), **keywords})

    return call


def _delegate(function: Callable[..., Any], given: dict[Any, Any]) -> Any:
    if getattr(_thread, "owner", None) != os.getpid():
        _thread.helper, _thread.owner = _start_helper(), os.getpid()
    helper = _thread.helper
    sent = {key: Callback(key) if callable(value) else value for key, value in given.items()}
    try:
        helper.send((Path.cwd(), f"{function.__module__}:{function.__qualname__}", sent))
        while (answer := helper.recv())[0] == "callback":
            key, arguments = answer[1]
            helper.send(given[key](*arguments))
    except BaseException:  # the helper stops when it finds that nobody listens
        helper.close()
        _thread.owner = None
        raise
    if answer[0] == "error":
        raise answer[1]
    return answer[1]


def _start_helper() -> Connection:
    ours, theirs = Pipe()
    with theirs:
        subprocess.Popen(
            [sys.executable, "-c", f"import {__name__}; {__name__}.serve({theirs.fileno()})"],
            pass_fds=[theirs.fileno()],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        )
    return ours


def serve(descriptor: int) -> None:
    """The helper's work, until its caller has gone."""
    caller = _thread.caller = Connection(descriptor)
    with suppress(EOFError, ConnectionError, KeyboardInterrupt):
        while True:
            folder, name, given = caller.recv()
            os.chdir(folder)
            positional = [given.pop(key) for key in list(given) if isinstance(key, int)]
            try:
                caller.send(("result", resolve_name(name)(*positional, **given)))
            except Exception as error:
                caller.send(("error", error))
