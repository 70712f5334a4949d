"""Convolutional block attention (Woo et al. 2018): figure 4 of the mural paper."""

import torch
from torch import Tensor, nn


class Cbam(nn.Module):
    """Weighs the channels, then the places."""

    def __init__(self, width: int) -> None:
        super().__init__()
        hidden = max(width // 16, 4)
        self.channels = nn.Sequential(
            nn.Conv2d(width, hidden, 1), nn.ReLU(), nn.Conv2d(hidden, width, 1)
        )
        self.places = nn.Conv2d(2, 1, 7, padding=3)

    def forward(self, features: Tensor) -> Tensor:
        mean, peak = features.mean((2, 3), keepdim=True), features.amax((2, 3), keepdim=True)
        features = features * (self.channels(mean) + self.channels(peak)).sigmoid()
        mean, peak = features.mean(1, keepdim=True), features.max(1, keepdim=True).values
        return features * self.places(torch.cat([mean, peak], dim=1)).sigmoid()
