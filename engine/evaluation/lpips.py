"""LPIPS 0.1 on VGG-16 (Zhang et al. 2018): timm's backbone, and the `lpips` package's heads."""

from importlib import metadata

import torch
from torch import Tensor
from torch.nn import functional as F

from engine.errors import InputError
from engine.imaging.rects import Pixels
from engine.networks.vgg import VggFeatures
from engine.networks.weights import best_device


class Lpips:
    def __init__(self, backbone: VggFeatures, heads: list[Tensor]) -> None:
        self.device = best_device()
        self.backbone = backbone.to(self.device)
        self.heads = [head.to(self.device) for head in heads]

    @staticmethod
    def pretrained() -> "Lpips":
        try:
            path = metadata.distribution("lpips").locate_file("lpips/weights/v0.1/vgg.pth")
        except metadata.PackageNotFoundError as error:
            raise InputError("LPIPS needs the lpips package: pip install lpips.") from error
        heads = torch.load(str(path), map_location="cpu", weights_only=True)
        return Lpips(
            VggFeatures("vgg16.tv_in1k", 5), [heads[f"lin{i}.model.1.weight"] for i in range(5)]
        )

    @torch.inference_mode()
    def __call__(self, restored: Pixels, intact: Pixels) -> float:
        """Both are 8-bit sRGB."""
        layers = zip(self.heads, self._features(restored), self._features(intact), strict=True)
        return sum(
            F.conv2d((ours - truth) ** 2, head).mean().item() for head, ours, truth in layers
        )

    def _features(self, srgb: Pixels) -> list[Tensor]:
        picture = torch.tensor(srgb, device=self.device)[None].permute(0, 3, 1, 2) / 255
        return [F.normalize(features, dim=1, eps=1e-10) for features in self.backbone(picture)]
