"""A bounded cache that threads share."""

import sys
import threading
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar
from weakref import WeakValueDictionary

from cachetools import LRUCache

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")

MEGABYTE = 1 << 20
ENTRY_BYTES = 512  # allowed for the key and the bookkeeping


def bytes_in(value: object) -> int:
    """The memory that arrays and tensors hold, however they are nested in collections."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, tuple | list):
        return sum(map(bytes_in, value))
    return getattr(value, "nbytes", None) or sys.getsizeof(value)


class Cache(Generic[Key, Value]):
    """Keeps what was used last: so many `megabytes` of data, or so many `items` that bound
    their own memory. Only threads that want the same key wait for each other.
    """

    def __init__(self, *, megabytes: int = 0, items: int = 0) -> None:
        self._values: LRUCache[Key, Value] = (
            LRUCache(items)
            if items
            else LRUCache(megabytes * MEGABYTE, lambda value: bytes_in(value) + ENTRY_BYTES)
        )
        self._turns: WeakValueDictionary[Key, threading.RLock] = WeakValueDictionary()
        self._lock = threading.Lock()

    def peek(self, key: Key) -> Value | None:
        """The value kept under `key`, if there is one."""
        with self._lock:
            return self._values.get(key)

    def __contains__(self, key: Key) -> bool:
        with self._lock:
            return key in self._values

    def get(
        self,
        key: Key,
        make: Callable[[], Value],
        is_current: Callable[[Value], bool] = lambda value: True,
    ) -> Value:
        """The value kept under `key` if it `is_current`, or else what `make` returns."""
        with self._lock:
            turn = self._turns.setdefault(key, threading.RLock())
        with turn:
            with self._lock:
                kept = [self._values[key]] if key in self._values else []
            if kept and is_current(kept[0]):
                return kept[0]
            value = make()
            with self._lock:
                if self._values.getsizeof(value) <= self._values.maxsize:
                    self._values[key] = value
            return value

    def put(self, key: Key, value: Value) -> None:
        """Keep `value`, in place of any other under `key`."""
        with self._lock:
            self._values[key] = value

    def drop(self, is_stale: Callable[[Value], bool]) -> None:
        """Forget the values that are stale."""
        with self._lock:
            for key in [key for key, value in self._values.items() if is_stale(value)]:
                del self._values[key]
