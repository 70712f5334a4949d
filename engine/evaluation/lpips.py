"""LPIPS 0.1 on VGG-16 (Zhang et al. 2018): timm's backbone, and the `lpips` package's heads."""

from importlib import metadata

import torch
from torch import Tensor
from torch.nn import functional as F

from engine.caching import Cache
from engine.errors import InputError
from engine.imaging.rects import Mask, Pixels
from engine.networks.compute import DEFAULT_COMPUTE, Compute
from engine.networks.devices import best_device, gpu_memory
from engine.networks.vgg import VggFeatures


class Lpips:
    """A perceptual distance between two pictures; lower is closer."""

    def __init__(
        self, backbone: VggFeatures, heads: list[Tensor], compute: Compute = DEFAULT_COMPUTE
    ) -> None:
        self.device = best_device(compute)
        self.backbone = backbone.to(self.device)
        self.heads = [head.to(self.device) for head in heads]
        self._truths: Cache[object, list[Tensor]] = Cache(megabytes=512)  # models share them

    @staticmethod
    def pretrained(compute: Compute = DEFAULT_COMPUTE) -> "Lpips":
        """With the published weights. VGG-16 is downloaded the first time."""
        try:
            path = metadata.distribution("lpips").locate_file("lpips/weights/v0.1/vgg.pth")
        except metadata.PackageNotFoundError as error:
            raise InputError("LPIPS needs the lpips package: pip install lpips.") from error
        heads = torch.load(str(path), map_location="cpu", weights_only=True)
        return Lpips(
            VggFeatures("vgg16.tv_in1k", 5),
            [heads[f"lin{i}.model.1.weight"] for i in range(5)],
            compute,
        )

    @torch.inference_mode()
    def __call__(self, restored: Pixels, intact: Pixels, where: Mask | None = None) -> float:
        """Both are 8-bit sRGB. Each layer's distances are averaged over all, or only `where`."""
        with gpu_memory(self.device):
            truths = self._truths.get(
                (intact.shape, intact.tobytes()), lambda: self._features(intact)
            )
            weights = (
                torch.ones(intact.shape[:2]) if where is None else torch.from_numpy(where).float()
            )
            total = 0.0
            for layer in self.distances(self._features(restored), truths):
                shares = F.adaptive_avg_pool2d(weights[None], (layer.shape[2], layer.shape[3]))
                total += float((layer[0].cpu() * shares).sum() / shares.sum())
        return total

    def distances(self, restored: list[Tensor], intact: list[Tensor]) -> list[Tensor]:
        """A map for each layer, from the backbone's features of two batches."""
        return [
            F.conv2d((_unit(ours) - _unit(truth)) ** 2, head)
            for head, ours, truth in zip(self.heads, restored, intact, strict=True)
        ]

    def _features(self, srgb: Pixels) -> list[Tensor]:
        return self.backbone(torch.tensor(srgb, device=self.device)[None].permute(0, 3, 1, 2) / 255)


def _unit(features: Tensor) -> Tensor:
    return features * (features.square().sum(1, keepdim=True) + 1e-12).rsqrt()
