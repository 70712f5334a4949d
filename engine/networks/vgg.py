"""ImageNet VGG features, for the perceptual and style losses and for LPIPS."""

import timm
import torch
from torch import Tensor, nn

from engine.errors import InputError


class VggFeatures(nn.Module):
    """The last activation of each of the first `blocks` blocks."""

    mean: Tensor
    deviation: Tensor

    def __init__(self, name: str, blocks: int, pretrained: bool = True) -> None:
        super().__init__()
        if not (name.startswith("vgg") and timm.is_model(name)):
            raise InputError(f"{name} is not a VGG that timm has.")
        try:
            vgg = timm.create_model(name, pretrained=pretrained)
        except (OSError, RuntimeError) as error:
            raise InputError(f"The weights of {name} could not be downloaded.") from error
        layers = list(vgg.get_submodule("features").children())
        pools = [i for i, layer in enumerate(layers) if isinstance(layer, nn.MaxPool2d)][:blocks]
        self.blocks = nn.ModuleList(
            nn.Sequential(*layers[start:end])
            for start, end in zip([0, *pools], pools, strict=False)
        )
        self.register_buffer("mean", torch.tensor([0.485, 0.456, 0.406]).view(3, 1, 1))
        self.register_buffer("deviation", torch.tensor([0.229, 0.224, 0.225]).view(3, 1, 1))
        self.requires_grad_(False).eval()
        self.to(memory_format=torch.channels_last)

    def forward(self, picture: Tensor) -> list[Tensor]:
        features = [(picture - self.mean) / self.deviation]
        for block in self.blocks:
            features.append(block(features[-1]))
        return features[1:]
