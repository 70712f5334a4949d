"""Builds the web page and launches it."""

import os
import shutil
import tempfile
import threading
from pathlib import Path

if os.environ.get("SPACES_ZERO_GPU"):  # first, because it must come before torch
    from studio.web.hosting.zero_gpu import COMPUTE, infer
else:
    from engine.networks.compute import DEFAULT_COMPUTE as COMPUTE
    from engine.temples.reconstruction import infer

import gradio as gr
from gradio.utils import get_upload_folder
from starlette.middleware import Middleware

from engine.files import home
from engine.imaging.folders import pictures_in
from engine.limits import HOSTED, LOCAL
from engine.murals.api import warm_up
from studio.signals import stop_tidily
from studio.web.app import PREFIX, STATIC, mount
from studio.web.gradio_api import endpoints
from studio.web.hosting.gate import Gate
from studio.web.hosting.password import Password
from studio.web.hosting.storage import Storage
from studio.web.sessions.studio import Studio

SPACE_EXAMPLES = Path("examples")
API_CALLS_WAITING = 16


def canvas() -> None:
    """The one Gradio component, into which `main.js` draws the page."""
    gr.HTML(
        html_template='<div id="studio"></div>',
        js_on_load=f"import(`${{window.gradio_config.root}}{PREFIX}/static/main.js`)",
        apply_default_css=False,
    )


def launch(
    port: int | None = None,
    examples: Path | None = None,
    browser: bool = False,
    host: str | None = None,
) -> None:
    """Serve the studio until it is stopped. With a `host`, or on a Space, it is hosted."""
    if "SPACE_ID" in os.environ:
        host = host or os.environ.get("GRADIO_SERVER_NAME", "0.0.0.0")
        examples = examples or (SPACE_EXAMPLES if SPACE_EXAMPLES.is_dir() else None)
    # Gradio's cache is shared by all its apps unless it is given a folder.
    os.environ["GRADIO_TEMP_DIR"] = str(home() / ".api")
    storage = Storage(home() / "visitors", Path(get_upload_folder())) if host else None
    offered = pictures_in(examples) if examples else []
    limits = HOSTED if storage else LOCAL
    studio = Studio(home(), offered, storage, limits, COMPUTE)
    if storage:
        shutil.rmtree(scratch := home() / ".scratch", ignore_errors=True)  # what a crash has left
        scratch.mkdir(parents=True)
        tempfile.tempdir = os.environ["TMPDIR"] = str(scratch)
        threading.Thread(target=storage.keep_sweeping, args=[studio.forget], daemon=True).start()
    warm_up(COMPUTE)
    with gr.Blocks(
        title="Intonaco", fill_width=True, analytics_enabled=False, delete_cache=(900, 900)
    ) as page:
        canvas()
        endpoints(infer, limits, COMPUTE)
    password = os.environ.get("INTONACO_PASSWORD")
    guards = [Middleware(Password, password)] if password else []
    gate = Middleware(Gate, PREFIX, limits, storage)
    page.queue(max_size=API_CALLS_WAITING, api_open=False).launch(
        server_name=host or "127.0.0.1",
        server_port=port,
        inbrowser=browser and not host,
        app_kwargs={"routes": [mount(studio)], "middleware": [*guards, gate]},
        ssr_mode=False if password else None,  # the renderer would answer before the password
        share=False,
        mcp_server=False,
        enable_monitoring=False,
        theme=gr.themes.Base(font=["system-ui", "sans-serif"], font_mono=["monospace"]),
        favicon_path=STATIC / "icon.svg",
        footer_links=[],
        quiet=True,
        prevent_thread_lock=True,
    )
    print(f"The studio is at {page.local_url}", flush=True)
    stop_tidily()
    page.block_thread()
