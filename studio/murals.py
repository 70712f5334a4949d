"""The mural tab: the canvas, inside a Gradio component."""

import gradio as gr

from studio.canvas.server import PREFIX, STATIC


def tab() -> None:
    gr.HTML(
        html_template=(STATIC / "murals.html").read_text("utf-8"),
        js_on_load=f"import(`${{window.gradio_config.root}}{PREFIX}/static/main.js`)",
        apply_default_css=False,
    )
