import shutil

import numpy as np
import pytest
import torch
from spandrel.architectures.LaMa import LaMa

import engine


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return shutil.copy, (__file__, str(self.path))


def test_a_lama_checkpoint_paints_and_runs_no_code(tmp_path, picture, mask):
    torch.manual_seed(0)
    network = LaMa(in_nc=4).eval()
    tensors = {f"generator.{k.removeprefix('model.')}": v for k, v in network.state_dict().items()}
    torch.save({"state_dict": tensors, "settings": Trap(tmp_path / "ran")}, tmp_path / "best.ckpt")
    picture, mask = picture[:64, :96], mask[:64, :96]
    restored = engine.restore(picture, mask, tmp_path / "best.ckpt")
    inputs = (
        torch.tensor(np.atleast_3d(a)).permute(2, 0, 1)[None].float() for a in (picture / 255, mask)
    )
    with torch.no_grad():
        expected = network(*inputs)[0].permute(1, 2, 0).numpy() * 255
    assert np.abs(restored - expected)[mask].max() < 1
    assert not (tmp_path / "ran").exists()


@pytest.mark.filterwarnings("ignore")
def test_other_files_are_explained(tmp_path, picture, mask):
    torch.jit.script(torch.nn.ReLU()).save(tmp_path / "big-lama.pt")
    torch.save({"weight": torch.zeros(1)}, tmp_path / "other.pth")
    (tmp_path / "text.safetensors").write_text("no weights")
    for name, cause in [
        ("big-lama.pt", "TorchScript"),
        ("other.pth", "nor a"),
        ("text.safetensors", "nor a"),
    ]:
        with pytest.raises(engine.InputError, match=cause):
            engine.restore(picture, mask, tmp_path / name)
