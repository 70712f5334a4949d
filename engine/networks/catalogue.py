"""From a name, a path or a Hub address to a row of the table of models and its weights."""

import re
import shutil
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Literal, get_args

from engine.errors import InputError
from engine.files import checksum, home, replacing
from engine.imaging.provenance import Method
from engine.networks import hub
from engine.networks.blueprints import ACTIVATIONS, blueprint_in, is_ours
from engine.networks.compute import DEFAULT_COMPUTE, Compute
from engine.networks.models import MODELS, WEIGHTS_FOLDER, HubFile, Model, Task, architecture_named
from engine.progress import Progress, unwatched

Quality = Literal["default", "best"]

DEFAULT_MODEL = "swift"
DETECTOR = "detector"
TEMPLES = "temples"
OWN = "Your own weights."
FAMILIES = tuple(dict.fromkeys(each.family for each in MODELS.values() if each.family))
MURAL_MODELS = {name: each.about for name, each in MODELS.items() if each.task is Task.INPAINTING}
BUNDLED_MURAL_MODELS = [n for n in MURAL_MODELS if not isinstance(MODELS[n].weights, HubFile)]
TEMPLE_MODELS = tuple(name for name, each in MODELS.items() if each.task is Task.RECONSTRUCTION)


def variant(model: str | Path, activation: str | None) -> str | Path:
    """The name of a family's member. Any other model has its activation built in."""
    if activation and activation not in ACTIVATIONS:
        raise InputError(
            f"There is no activation named {activation}; choose from {', '.join(ACTIVATIONS)}."
        )
    if model in FAMILIES:
        return f"{model}-{activation or ACTIVATIONS[0]}"
    if activation and model not in [f"{family}-{activation}" for family in FAMILIES]:
        raise InputError(
            f"{model} has no choice of activation; only {' and '.join(FAMILIES)} have."
        )
    return model


def at_quality(model: str | Path, quality: Quality) -> str | Path:
    """The model that gives `quality` in place of `model`."""
    if quality not in get_args(Quality):
        raise InputError(f"There is no quality named {quality}; choose default or best.")
    if quality == "default":
        return model
    if not (best := (row := _row(model)) and row.best):
        raise InputError(f"{model} has no choice of quality; only the shipped {DEFAULT_MODEL} has.")
    return best


def shipped_weights(name: str) -> Path:
    """Where a shipped model's file lies."""
    return WEIGHTS_FOLDER / f"{name}.safetensors"


def own_models() -> dict[str, Path]:
    """The weights that the user has trained or added, by name."""
    return {path.stem: path for path in sorted((home() / "models").glob("[!.]*"))}


def adopt(weights: Path, label: str) -> str:
    """Keep a copy for the studio. Its name ends in its checksum, so no project's model changes."""
    name = re.sub(r"\W+", "-", label)[:60].strip("-") + "-" + checksum(weights)[:6]
    with replacing(home() / "models" / f"{name}{weights.suffix}") as draft:
        shutil.copyfile(weights, draft)
    return name


def studio_models(downloadable: bool = False) -> dict[str, str]:
    """The mural models that a project may name, with what each does.

    Those that `fetch` has yet to download are listed only if they are `downloadable`.
    """
    listed = {n: about for n, about in MURAL_MODELS.items() if downloadable or not is_missing(n)}
    return listed | dict.fromkeys(own_models(), OWN)


def is_missing(model: str | Path) -> bool:
    """Whether it is a model of the table that has yet to be downloaded."""
    return _to_download(model) is not None


def fetch(model: str | Path, progress: Progress = unwatched) -> None:
    """Download a model of the table, if it is not here yet. Nothing else downloads one."""
    if file := _to_download(model):
        hub.fetch(file, progress)


def weights_of(model: str | Path) -> Path | None:
    """The file behind a name, a path or a Hub address; None where nothing is learned."""
    file = row.weights if (row := _row(model)) else _file_of(model)
    if not isinstance(file, HubFile):
        return file
    if not (weights := hub.cached(file)):
        raise InputError(f"{model} is not downloaded; run `intonaco models --add {model}`.")
    return weights


def model_for(model: str | Path, task: Task) -> Model:
    """The row that says how to run `model`, which must do `task`. A file's content picks it."""
    row = resolved(model)
    if row.task is task:
        return row
    if not row.learned:
        raise InputError(f"{model} only fills murals.")
    raise InputError(f"{Path(model).name} is a network for {row.task}, which is another job.")


def method_of(model: str | Path, compute: Compute = DEFAULT_COMPUTE) -> Method:
    """How the record names `model`."""
    from engine.networks.loading import precision_of  # it needs torch

    name, blender, judge = Path(model).name, blender_checksum_of(model), resolved(model).judge
    precision = precision_of(model, compute)
    return Method(name, checksum_of(model), blender, precision, judge and checksum_of(judge))


def checksum_of(model: str | Path) -> str | None:
    """The SHA-256 of a model's weights; None where nothing is learned."""
    weights = weights_of(model)
    return _checksum(weights, weights.stat().st_mtime_ns) if weights else None


def blender_checksum_of(model: str | Path) -> str | None:
    """The SHA-256 of the blender that follows `model`; None if none does."""
    texture = resolved(model).texture
    return checksum_of(texture.blender) if texture and texture.blender else None


def _row(model: str | Path) -> Model | None:
    return MODELS.get(str(variant(model, None))) if isinstance(model, str) else None


def _file_of(model: str | Path) -> Path:
    if str(model).startswith(hub.SCHEME):
        return hub.download(str(model))
    weights = own_models().get(str(model), Path(model))
    if weights.is_dir():  # a run's folder
        weights /= hub.FILE
    if not weights.is_file():
        names = (each.family or name for name, each in MODELS.items() if each.about or each.family)
        raise InputError(
            f"{model} is neither a model ({', '.join(dict.fromkeys(names))}) "
            "nor a weights file; see `intonaco models`."
        )
    return weights


def _to_download(model: str | Path) -> HubFile | None:
    file = (row := _row(model)) and row.weights
    return file if isinstance(file, HubFile) and not hub.cached(file) else None


def resolved(model: str | Path) -> Model:
    """Its row in the table or, for a file, that of the network which the file holds."""
    if row := _row(model):
        return row
    weights = _file_of(model)
    if is_ours(weights):
        row = architecture_named(blueprint_in(weights).architecture)
    else:
        from engine.networks.foreign import identify  # it needs torch

        row = identify(weights)
    return replace(row, name=weights.name, weights=weights)


@lru_cache
def _checksum(weights: Path, modified: int) -> str:
    return checksum(weights)
