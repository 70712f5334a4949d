"""Checks the arguments of the public functions against their annotations."""

import inspect
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import is_dataclass
from functools import wraps
from numbers import Integral, Real
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, ParamSpec, TypeVar, Union, get_args, get_origin

import numpy as np

from engine.errors import InputError

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")

# What passes for each annotation, and its name. Pictures and points are checked as they are read.
ACCEPTED: dict[object, tuple[Any, str]] = {
    NoneType: (NoneType, "None"),
    bool: ((Integral, np.bool_), "True or False"),
    int: (Integral, "a whole number"),
    float: (Real, "a number"),
    str: (str, "a string"),
    Literal: (str, "a string"),
    Path: ((str, os.PathLike), "a path"),
    Callable: (Callable, "a function"),
    Sequence: (Iterable, "a list"),
}


def checked(function: Callable[Arguments, Returned]) -> Callable[Arguments, Returned]:
    """An argument of the wrong type raises an InputError that names it."""
    signature = inspect.signature(function)

    @wraps(function)
    def call(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Returned:
        bound = signature.bind(*arguments, **keywords)
        for name, value in bound.arguments.items():
            bound.arguments[name] = check(name, value, signature.parameters[name].annotation)
        return function(*bound.args, **bound.kwargs)

    return call


def check(name: str, value: Any, annotation: Any) -> Any:
    """Return `value`; if a sequence is wanted, as a list."""
    is_union = get_origin(annotation) in (Union, UnionType)
    options = [_accepted(each) for each in (get_args(annotation) if is_union else [annotation])]
    is_sequence = get_origin(annotation) is Sequence
    if not any(isinstance(value, kinds) for kinds, _ in options) or (
        is_sequence and isinstance(value, str | bytes | Mapping)
    ):
        wanted = " or ".join(description for _, description in options)
        raise InputError(f"`{name}` must be {wanted}, not {type(value).__name__}.")
    if is_sequence:
        return [check(f"{name}[{i}]", each, *get_args(annotation)) for i, each in enumerate(value)]
    return value


def _accepted(annotation: Any) -> tuple[Any, str]:
    if isinstance(annotation, type) and is_dataclass(annotation):
        return annotation, f"a {annotation.__name__}"
    return ACCEPTED.get(get_origin(annotation) or annotation, (object, "anything"))
