"""Weights on Hugging Face: those in the table of models, and a user's own, as hf://owner/name."""

from functools import cache
from pathlib import Path
from typing import Any

from engine.errors import InputError
from engine.networks.blueprints import blueprint_in
from engine.networks.models import HubFile, Task, architecture_named
from engine.progress import Progress, unwatched

SCHEME = "hf://"
FILE = "generator.safetensors"
COMMANDS = {Task.RECONSTRUCTION: "reconstruct", Task.DETECTION: "detect"}
CARD = """---
pipeline_tag: image-to-image
tags: [intonaco]
---
A `{blueprint.architecture}` generator, with the activation `{blueprint.activation}`, for Intonaco.
Give `--model {address}` to `intonaco {command}`.
"""


def cached(file: HubFile) -> Path | None:
    """Where it lies if it has been downloaded. The network is not used."""
    from huggingface_hub import try_to_load_from_cache

    found = try_to_load_from_cache(file.repository, file.name)
    return Path(found) if isinstance(found, str) else None


def fetch(file: HubFile, progress: Progress = unwatched) -> None:
    """Download into Hugging Face's cache. With no `progress`, its client draws its own bar."""
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    cancellations: list[Exception] = []

    class Reporter(tqdm):  # type: ignore[misc]
        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(*arguments, **options | {"disable": True})

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            try:
                progress(min(self.n / self.total, 1) if self.total else 0)
            except Exception as cancellation:
                cancellations.append(cancellation)
                raise

    bar = None if progress is unwatched else Reporter
    try:
        hf_hub_download(file.repository, file.name, tqdm_class=bar)
    except Exception as error:  # the client's errors share no narrower base
        if cancellations:
            raise cancellations[0] from None
        raise InputError(
            "{0} could not be downloaded from huggingface.co/{1}; "
            "check that you are online, or give a copy of it to `intonaco models --add`.",
            file.name,
            file.repository,
        ) from error


@cache  # a run keeps to one revision
def download(address: str) -> Path:
    """The weights in a user's repository, fetched if they are not in the cache."""
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(address.removeprefix(SCHEME), FILE))
    except Exception as error:  # the client's errors share no narrower base
        raise InputError(f"{address} could not be fetched: {cause(error)}") from error


def publish(weights: Path, repository: str, public: bool) -> str:
    """Return the address to load it by. An existing model card is left as it is."""
    from huggingface_hub import CommitOperationAdd, HfApi

    blueprint, api = blueprint_in(weights), HfApi()
    command = COMMANDS.get(architecture_named(blueprint.architecture).task, "restore")
    try:
        name = api.create_repo(
            repository.removeprefix(SCHEME), private=not public, exist_ok=True
        ).repo_id
        files = [CommitOperationAdd(FILE, weights)]
        if not api.file_exists(name, "README.md"):
            card = CARD.format(blueprint=blueprint, address=SCHEME + name, command=command)
            files.append(CommitOperationAdd("README.md", card.encode()))
        api.create_commit(name, files, commit_message="Publish weights from Intonaco")
    except Exception as error:
        raise InputError(f"{repository} could not be written: {cause(error)}") from error
    return SCHEME + name


def cause(error: Exception) -> str:
    """The client's error, as the end of a message."""
    return " ".join(str(error).split())[:200] + " (`hf auth login` signs you in.)"
