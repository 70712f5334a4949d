import lpips
import numpy as np
import pytest
import timm
import torch
from torch import nn

from engine.evaluation.lpips import Lpips
from engine.imaging.raster import blur


@pytest.mark.filterwarnings("ignore::UserWarning:torchvision")
def test_lpips_is_the_packages(picture, monkeypatch):
    """Both get the package's learned heads, and the same random backbone: nothing is downloaded."""
    torch.manual_seed(0)
    theirs = lpips.LPIPS(net="vgg", pnet_rand=True, verbose=False)
    vgg = nn.ModuleDict({"features": timm_features()})
    monkeypatch.setattr("timm.create_model", lambda *_, **__: vgg)
    ours = Lpips.pretrained()
    for mine, original in zip(ours.backbone.parameters(), theirs.net.parameters(), strict=True):
        mine.copy_(original)
    for other in (blur(picture, 2), picture[::-1].copy()):
        pair = torch.from_numpy(np.stack([other, picture])).permute(0, 3, 1, 2) / 255
        expected = theirs(pair[:1], pair[1:], normalize=True).item()
        assert ours(other, picture) == pytest.approx(expected, rel=1e-4) and expected > 0.01


def timm_features():
    with torch.device("meta"):  # its classifier would take seconds to fill
        vgg = timm.create_model("vgg16")
    return vgg.features.to_empty(device="cpu")
