"""Publishing the studio as a Hugging Face Space."""

from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

import engine
import studio
from engine.errors import InputError
from engine.imaging.folders import pictures_in
from engine.networks import hub
from engine.networks.catalogue import shipped_weights

README = """---
title: Intonaco
emoji: 🏛️
colorFrom: red
colorTo: yellow
sdk: gradio
sdk_version: {gradio}
python_version: "3.12"
app_file: app.py
license: mit
short_description: Virtual restoration of wall paintings and ruined temples
---
Intonaco {version}. The model cards in `weights/` say what the networks were trained on.
"""
APP = """from engine.tuning import tune_process
from studio.web.gradio_page import launch

tune_process()
launch()
"""
ZERO_GPU_TORCH = "torch<2.12"
PACKAGES = "libegl1\nlibgl1\nlibgl1-mesa-dri\nfonts-noto-cjk\n"  # to render temples and sheets


def space_files(examples: Path | None, zero_gpu: bool) -> Iterator[tuple[str, Path | bytes]]:
    """Each file of the Space: its name there, and its content or its path here."""
    readme = README.format(gradio=metadata.version("gradio"), version=engine.__version__)
    requirements = [r for r in metadata.requires("intonaco") or () if "extra ==" not in r]
    requirements += [ZERO_GPU_TORCH] * zero_gpu
    texts = {
        "README.md": readme,
        "app.py": APP,
        "packages.txt": PACKAGES,
        "requirements.txt": "\n".join(requirements) + "\n",
    }
    yield from ((name, text.encode()) for name, text in texts.items())
    folders = {package.__name__: Path(package.__path__[0]) for package in (engine, studio)}
    for name, folder in (folders | {"weights": shipped_weights("swift").parent}).items():
        for path in sorted(folder.rglob("[!.]*.*")):
            if not {"__pycache__", "shipped"} & set(path.relative_to(folder).parts):
                yield f"{name}/{path.relative_to(folder).as_posix()}", path
    for path in pictures_in(examples) if examples else ():
        yield f"examples/{path.name}", path


def publish_space(
    repository: str, examples: Path | None, public: bool, zero_gpu: bool, password: str | None
) -> str:
    """Return its address. The password is in place before there is anything to run."""
    from huggingface_hub import CommitOperationAdd, HfApi, SpaceHardware

    api, files = HfApi(), [CommitOperationAdd(*file) for file in space_files(examples, zero_gpu)]
    try:
        hardware = SpaceHardware.ZERO_A10G if zero_gpu else None
        url = api.create_repo(
            repository,
            repo_type="space",
            space_sdk="gradio",
            space_hardware=hardware,
            private=not public,
            exist_ok=True,
        )
        if hardware:  # a Space that was there already has kept what it had
            api.request_space_hardware(url.repo_id, hardware)
        if password:
            api.add_space_secret(url.repo_id, "INTONACO_PASSWORD", password)
        api.create_commit(
            url.repo_id, files, repo_type="space", commit_message=f"Intonaco {engine.__version__}"
        )
    except Exception as error:  # the client's errors share no narrower base
        raise InputError(f"{repository} could not be written: {hub.cause(error)}") from error
    return str(url)
