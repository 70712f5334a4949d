"""The entry for Hugging Face Spaces, and for `python app.py`."""

from studio.web.gradio_page import launch

if __name__ == "__main__":
    launch()
