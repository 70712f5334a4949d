import shutil
from collections import defaultdict

import numpy as np
import pytest
import torch
from safetensors.torch import save_file
from spandrel.architectures.LaMa import LaMa

import engine


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return shutil.copy, (__file__, str(self.path))


@pytest.fixture(scope="module")
def network():
    torch.manual_seed(0)
    return LaMa(in_nc=4).eval()


@pytest.mark.parametrize(
    ("name", "prefix"),
    [("best.ckpt", "generator"), ("big-lama.pth", "model.generator"), ("a.safetensors", "model")],
)
def test_a_lama_checkpoint_paints_and_runs_no_code(tmp_path, network, picture, mask, name, prefix):
    saved = {prefix + k.removeprefix("model"): v for k, v in network.state_dict().items()}
    if name == "best.ckpt":
        saved["discriminator.model0.0.weight"] = torch.zeros(1)
        settings = defaultdict(dict, trap=Trap(tmp_path / "ran"), empty=torch.zeros(0))
        saved = {"state_dict": saved, "hyper_parameters": settings, "callbacks": {Trap: {}}}
    (save_file if name.endswith("safetensors") else torch.save)(saved, tmp_path / name)
    picture, mask = picture[:64, :96], mask[:64, :96]
    restored = engine.restore(picture, mask, tmp_path / name)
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
    torch.save({"generator.model.1.bn_l.running_mean": torch.zeros(1)}, tmp_path / "part.pth")
    (tmp_path / "empty.onnx").touch()
    for name, cause in [
        ("big-lama.pt", "TorchScript"),
        ("part.pth", "not a whole big-LaMa"),
        ("empty.onnx", "nor a"),
        ("other.pth", "nor a"),
        ("text.safetensors", "nor a"),
    ]:
        with pytest.raises(engine.InputError, match=cause):
            engine.restore(picture, mask, tmp_path / name)
