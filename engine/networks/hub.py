"""Weights in a user's own Hugging Face repository, addressed as hf://owner/name."""

from functools import cache
from pathlib import Path

from engine.errors import InputError
from engine.networks.blueprints import blueprint_in

SCHEME = "hf://"
FILE = "generator.safetensors"
CARD = """---
pipeline_tag: image-to-image
tags: [intonaco]
---
A `{blueprint.architecture}` generator, with the activation `{blueprint.activation}`, for Intonaco.
Give `--model {address}` to `intonaco {command}`.
"""


@cache  # a run keeps to one revision
def download(address: str) -> Path:
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(address.removeprefix(SCHEME), FILE))
    except Exception as error:  # the client's errors share no narrower base
        raise InputError(f"{address} could not be fetched: {cause(error)}") from error


def publish(weights: Path, repository: str, public: bool) -> str:
    """Return the address to load it by. An existing model card is left as it is."""
    from huggingface_hub import CommitOperationAdd, HfApi

    blueprint, api = blueprint_in(weights), HfApi()
    command = "reconstruct" if blueprint.architecture == "pix2pix" else "restore"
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
    return " ".join(str(error).split())[:200] + " (`hf auth login` signs you in.)"
