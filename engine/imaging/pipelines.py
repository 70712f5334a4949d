"""Running libvips' pipelines so that they can be watched and stopped."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any

import numpy as np
import pyvips

from engine.imaging.rects import Pixels, Rect
from engine.progress import Progress, unwatched

SECONDS_BETWEEN_REPORTS = 0.1


def run(
    image: pyvips.Image, sink: Callable[[pyvips.Image], object], progress: Progress = unwatched
) -> None:
    """Call `sink`, which evaluates the image, in another thread.

    In this one, Ctrl-C would be raised inside one of libvips' callbacks, and go no further.
    """
    image, done = image.copy(), 0.0
    watched, stop = threading.Event(), threading.Event()

    def watch(running: pyvips.Image, state: Any) -> None:
        nonlocal done
        done = state.percent / 100
        if stop.is_set():
            running.set_kill(True)

    def evaluate() -> None:
        watched.wait()  # an interruption while the thread starts must find nothing under way
        if not stop.is_set():
            sink(image)

    image.set_progress(True)
    image.signal_connect("eval", watch)
    pool, pending = ThreadPoolExecutor(1), set()
    try:
        pending = {work := pool.submit(evaluate)}
        watched.set()
        while wait(pending, SECONDS_BETWEEN_REPORTS).not_done:
            progress(done)
    finally:
        stop.set()
        watched.set()
        while pending:  # nothing that libvips is using may be closed under it
            with suppress(KeyboardInterrupt):
                pending = wait(pending).not_done
        pool.shutdown()
    work.result()
    progress(1)


def crop(image: pyvips.Image, rect: Rect) -> Pixels:
    """The pixels of `rect`, computed in the calling thread."""
    data = pyvips.Region.new(image).fetch(rect.left, rect.top, rect.width, rect.height)
    dtype = np.uint8 if image.format == "uchar" else np.uint16
    return np.frombuffer(data, dtype).reshape(*rect.shape, image.bands)


def histogram(band: pyvips.Image) -> Pixels:
    """The count of each value in a band."""
    return np.asarray(band.hist_find(), np.int64).ravel()
