"""LaMa as the OpenCV project publishes it: an ONNX file, run by OpenCV on the CPU."""

import threading
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor

from engine.errors import InputError
from engine.networks.foreign import ForeignInpainter, contains


class LamaOnnx(ForeignInpainter):
    """It is fed as in OpenCV's model zoo: `image` is BGR from 0 to 1, and `mask` is 1 on damage.

    The result is BGR from 0 to 255.
    """

    stride = 1  # the table fixes its size

    @staticmethod
    def recognises(weights: Path) -> bool:
        """By the names of its two inputs, as protobuf spells them."""
        return weights.suffix == ".onnx" and contains(weights, b"\n\x05image", b"\n\x04mask")

    def __init__(self, weights: Path) -> None:
        super().__init__()
        self._refusal = f"{weights.name} is not an ONNX file of LaMa that this OpenCV can run."
        self._turn = threading.Lock()  # a network holds its inputs between calls
        try:
            self._network = cv2.dnn.readNetFromONNX(np.fromfile(weights, np.uint8))
        except cv2.error as error:
            raise InputError(self._refusal) from error

    def paint(self, picture: Tensor, hole: Tensor) -> Tensor:
        """The picture with its hole filled."""
        with self._turn:
            try:
                self._network.setInput(picture.flip(1).contiguous().numpy(), "image")
                self._network.setInput(hole.contiguous().numpy(), "mask")
                painted = torch.tensor(self._network.forward())
            except cv2.error as error:
                raise InputError(self._refusal) from error
        if painted.shape != picture.shape:
            raise InputError(self._refusal)
        return torch.lerp(picture, painted.flip(1) / 255, hole)
