"""Builds the web page and launches it."""

import os
import threading
from pathlib import Path

import gradio as gr

from engine.imaging.folders import pictures_in
from engine.murals.api import warm_up
from studio import murals
from studio.canvas.server import STATIC, mount
from studio.canvas.visitors import Studio


def launch(port: int | None = None, examples: Path | None = None, browser: bool = False) -> None:
    studio = Studio(
        home=Path(os.environ.get("INTONACO_HOME") or Path.home() / "Intonaco"),
        examples=[p for p in pictures_in(examples) if ".mask" not in p.name] if examples else [],
        hosted="SPACE_ID" in os.environ,
    )
    threading.Thread(target=warm_up, daemon=True).start()
    with gr.Blocks(title="Intonaco", fill_width=True, analytics_enabled=False) as page:
        murals.tab()
    page.launch(
        server_name="0.0.0.0" if studio.hosted else "127.0.0.1",
        server_port=port,
        inbrowser=browser,
        app_kwargs={"routes": [mount(studio)]},
        theme=gr.themes.Base(font=["system-ui", "sans-serif"], font_mono=["monospace"]),
        favicon_path=STATIC / "icon.svg",
        footer_links=[],
    )
