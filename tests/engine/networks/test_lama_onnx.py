"""`lama`, with a small ONNX file of the same signature, on a stand-in for Hugging Face."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest
from huggingface_hub import constants
from onnx import TensorProto, helper
from typer.testing import CliRunner

import engine
from engine.murals.filling.painters import painter_for
from engine.networks.catalogue import fetch, method_of, studio_models
from studio.cli import app

ADDRESS = "/opencv/inpainting_lama/resolve/main/inpainting_lama_2025jan.onnx"
BLUE, GREEN, RED = 30, 120, 210


def onnx_file(mask="mask"):
    """It paints 255 × the picture, and one colour in the hole."""

    def square(name, channels):
        return helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, channels, 512, 512])

    weights = np.hstack([255 * np.eye(3), [[BLUE], [GREEN], [RED]]])
    graph = helper.make_graph(
        [
            helper.make_node("Concat", ["image", mask], ["both"], axis=1),
            helper.make_node("Conv", ["both", "weights"], ["output"], kernel_shape=[1, 1]),
        ],
        "lama",
        [square("image", 3), square(mask, 1)],
        [square("output", 3)],
        [helper.make_tensor("weights", TensorProto.FLOAT, [3, 4, 1, 1], weights.ravel())],
    )
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)]).SerializeToString()


@pytest.fixture
def requests(tmp_path, monkeypatch):
    """What the stand-in has been asked for."""
    asked, content = [], onnx_file()

    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            asked.append((self.command, self.path))
            self.send_response(200 if self.path == ADDRESS else 404)
            self.send_header("X-Repo-Commit", "0" * 40)
            self.send_header("ETag", hashlib.sha256(content).hexdigest())
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(content)

    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        endpoint = f"http://127.0.0.1:{server.server_port}"
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, endpoint)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", endpoint)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        yield asked
        server.shutdown()


def test_it_is_downloaded_once_when_asked_for_and_keeps_16_bits(requests, picture, mask):
    deep = picture.astype(np.uint16) * 256 + 77
    restored = engine.restore(deep, mask, model="lama")
    assert restored.dtype == np.uint16 and np.array_equal(restored[~mask], deep[~mask])
    assert np.abs(restored[mask] / 257 - (RED, GREEN, BLUE)).max() < 1.5
    assert "lama" in studio_models()
    assert method_of("lama").weights == hashlib.sha256(onnx_file()).hexdigest()
    assert requests.count(("GET", ADDRESS)) == 1
    requests.clear()
    assert np.array_equal(engine.restore(deep, mask, model="lama"), restored) and not requests


def test_listing_and_loading_download_nothing(requests):
    assert "lama" not in studio_models() and "lama" in studio_models(downloadable=True)
    assert "lama" in CliRunner().invoke(app, ["models"]).output
    with pytest.raises(engine.InputError, match="models --add lama"):
        painter_for("lama")
    assert not requests


def test_the_command_downloads_it_for_the_studio(requests):
    assert "lama is ready" in CliRunner().invoke(app, ["models", "--add", "lama"]).output
    assert "lama" in studio_models()


def test_the_download_reports_progress_and_can_be_cancelled(requests):
    def cancel(done):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        fetch("lama", cancel)
    assert "lama" not in studio_models()
    fetch("lama", (shares := []).append)
    assert shares[-1] == 1 and "lama" in studio_models()


def test_being_offline_is_explained(requests, monkeypatch, picture, mask):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(engine.InputError, match="check that you are online"):
        engine.restore(picture, mask, model="lama")


def test_a_window_larger_than_its_square_is_filled_without_resampling(tmp_path, frieze):
    (tmp_path / "copy.onnx").write_bytes(onnx_file())
    mask = np.zeros(frieze.shape[:2], bool)
    mask[::97] = mask[:, ::101] = True
    painted = painter_for(tmp_path / "copy.onnx").inpaint(frieze * ~mask[..., None], mask)
    assert np.abs(painted - np.where(mask[..., None], (RED, GREEN, BLUE), frieze)).max() < 0.01


def test_another_onnx_file_is_not_taken_for_it(tmp_path, picture, mask):
    (tmp_path / "other.onnx").write_bytes(onnx_file(mask="depth"))
    (tmp_path / "cut.onnx").write_bytes(onnx_file()[:-60])
    for name, cause in [("other.onnx", "nor a"), ("cut.onnx", "this OpenCV can run")]:
        with pytest.raises(engine.InputError, match=cause):
            engine.restore(picture, mask, tmp_path / name)
