"""The tensors in another project's torch checkpoint, read without running any of its code.

`torch.load(weights_only=True)` refuses the settings that training frameworks save beside them,
even with a stand-in for each class: it will not fill a `defaultdict`.
"""

import io
import pickle
from collections import OrderedDict
from pathlib import Path
from typing import Any
from zipfile import ZipFile, is_zipfile

import torch
from torch import Tensor

DTYPES = {
    "FloatStorage": torch.float32,
    "DoubleStorage": torch.float64,
    "HalfStorage": torch.float16,
    "BFloat16Storage": torch.bfloat16,
    "LongStorage": torch.int64,
}


class Placeholder:
    """Stands for a class or function in the pickle. It drops whatever it is given."""

    def _ignore(self, *arguments: object, **options: object) -> None: ...

    __init__ = __setstate__ = __setitem__ = __call__ = append = extend = add = _ignore


class TensorUnpickler(pickle.Unpickler):
    """Builds dictionaries and tensors. It imports nothing that the pickle names."""

    def __init__(self, archive: ZipFile) -> None:
        (index,) = (name for name in archive.namelist() if name.endswith("/data.pkl"))
        super().__init__(io.BytesIO(archive.read(index)))
        self._archive, self._folder = archive, index.removesuffix(".pkl")

    def find_class(self, module: str, name: str) -> Any:
        """A pickle can set attributes on what it gets, so it gets nothing that is shared."""
        if (module, name) == ("collections", "OrderedDict"):
            return OrderedDict
        if (module, name) == ("torch._utils", "_rebuild_tensor_v2"):
            return lambda values, *layout: _tensor(values, *layout[:3])
        if (module, name) == ("torch._utils", "_rebuild_parameter"):
            return lambda tensor, *_: tensor
        return type(name, (Placeholder,), {})

    def persistent_load(self, reference: Any) -> Tensor | None:
        """The values of a storage; None if they are empty, or of a type that weights never have."""
        _, storage, key, _, count = reference
        if not count or storage.__name__ not in DTYPES:
            return None
        content = bytearray(self._archive.read(f"{self._folder}/{key}"))
        return torch.frombuffer(content, dtype=DTYPES[storage.__name__])


def read_tensors(checkpoint: Path) -> Any:
    """Its dictionaries, lists, numbers and tensors, on the CPU."""
    if not is_zipfile(checkpoint):  # the format before torch 1.6
        return torch.load(checkpoint, "cpu", weights_only=True)
    with ZipFile(checkpoint) as archive:
        return TensorUnpickler(archive).load()


def _tensor(values: Tensor | None, offset: int, shape: Any, strides: Any) -> Tensor | None:
    return None if values is None else values.as_strided(shape, strides, offset)
