"""The entry for Hugging Face Spaces, and for `python app.py`."""

from engine.tuning import tune_process
from studio.web.gradio_page import launch

if __name__ == "__main__":
    tune_process()
    launch()
