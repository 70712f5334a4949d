"""The methods that Intonaco is measured against."""

import time
from collections.abc import Callable

import cv2
import numpy as np
import torch

from engine.imaging.raster import rounded
from engine.imaging.rects import Mask, Pixels


def opencv_telea(picture: Pixels, mask: Mask) -> Pixels:
    """OpenCV's Telea, on the whole picture at once."""
    return cv2.inpaint(picture, mask.view(np.uint8), 3, cv2.INPAINT_TELEA)


def biharmonic(picture: Pixels, mask: Mask) -> Pixels:
    """scikit-image's biharmonic inpainting."""
    from skimage.restoration import inpaint_biharmonic

    return rounded(inpaint_biharmonic(picture, mask, channel_axis=2) * 255, np.uint8)


def fsr(picture: Pixels, mask: Mask) -> Pixels:
    """Needs opencv-contrib-python-headless in place of opencv-python-headless."""
    from cv2 import xphoto  # type: ignore[attr-defined]

    bgr = np.ascontiguousarray(picture[..., ::-1])
    restored = np.zeros_like(bgr)
    xphoto.inpaint(bgr, ~mask * np.uint8(255), restored, xphoto.INPAINT_FSR_FAST)
    return restored[..., ::-1]


def pypatchmatch(picture: Pixels, mask: Mask) -> Pixels:
    """PyPatchMatch, with its usual patch size."""
    from patchmatch import patch_match

    return np.asarray(patch_match.inpaint(picture, mask.astype(np.uint8), patch_size=3))


PEERS: dict[str, Callable[[Pixels, Mask], Pixels]] = {
    "opencv-telea": opencv_telea,
    "biharmonic": biharmonic,
    "fsr": fsr,
    "pypatchmatch": pypatchmatch,
}


def median_seconds(work: Callable[[], object], repeats: int) -> float:
    """After one run that is not timed."""
    work()
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return float(np.median(seconds))


@torch.inference_mode()
def lama_seconds(repeats: int = 3, device: str = "cpu") -> float:
    """big-LaMa's architecture on 512 px in fp32. Its weights are random: for timing only."""
    from spandrel.architectures.LaMa import LaMa

    network = LaMa(in_nc=4).eval().to(device)
    picture, mask = torch.rand(1, 3, 512, 512), torch.zeros(1, 1, 512, 512)
    return median_seconds(lambda: network(picture.to(device), mask.to(device)).cpu(), repeats)
