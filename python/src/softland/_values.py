"""Turns any value into JSON for the engine. Nothing that a value does can make this raise."""

from __future__ import annotations

import dataclasses
import json
import math
import traceback
from collections import deque
from collections.abc import Mapping
from enum import Enum
from typing import Any

from ._exceptions import classes, exception_fields, response_fields, unwrap, words

TOO_LARGE = "[input too large]"

# What stands for a whole text when the engine cannot look at it.
UNAVAILABLE = "[unavailable]"

MAX_LENGTH = 32 << 20
MAX_DEPTH = 64

# Each value counts as so many characters, which also bounds a graph that holds the same objects many times.
VALUE_COST = 64
EXCEPTION_COST = 4096

to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


class _TooLarge(Exception):
    pass


class _Reader:
    """With `is_evidence`, what tells nothing of an error's cause is left out: frames, and objects that are no data."""

    def __init__(self, is_evidence: bool) -> None:
        self._is_evidence = is_evidence
        self._ancestors: set[int] = set()
        self._budget = MAX_LENGTH

    def read(self, value: object) -> Any:
        self._spend(VALUE_COST)
        if id(value) in self._ancestors:
            return "[circular]"
        if len(self._ancestors) >= MAX_DEPTH:
            return TOO_LARGE
        self._ancestors.add(id(value))
        try:
            return self._convert(value)
        except _TooLarge:
            raise
        except Exception:
            return None
        finally:
            self._ancestors.remove(id(value))

    def _spend(self, cost: int) -> None:
        self._budget -= cost
        if self._budget < 0:
            raise _TooLarge

    def _text(self, text: str) -> str:
        self._spend(str.__len__(text))
        return text

    def _convert(self, value: Any) -> Any:
        if value is None or type(value) is bool:
            return value
        if isinstance(value, (list, tuple, set, frozenset, deque)):
            return [self.read(item) for item in value]
        if isinstance(value, Enum):
            return self.read(value.value)
        # A proxy passes `isinstance`, but `json` refuses it.
        if issubclass(type(value), str):
            return self._text(value)
        if isinstance(value, int):
            return int(value) if value.bit_length() <= 64 else self._text(str(value))
        if isinstance(value, float):
            return float(value) if math.isfinite(value) else None
        if isinstance(value, (bytes, bytearray, memoryview)):
            return "[binary]"
        if isinstance(value, Mapping):
            return {self._text(words(key)): self.read(item) for key, item in value.items()}
        if isinstance(value, BaseException):
            return self._exception(value)
        if dataclasses.is_dataclass(value) and not isinstance(value, type):
            return self.read({it.name: getattr(value, it.name) for it in dataclasses.fields(value) if it.repr})
        if "pydantic.BaseModel" in classes(value):
            return self.read(dict(value))
        return self.read(response_fields(value)) if self._is_evidence else self._text(str(value))

    def _exception(self, error: BaseException) -> Any:
        self._spend(EXCEPTION_COST)
        if (inner := unwrap(error)) is not error:
            return self.read(inner)
        fields = {name: self.read(value) for name, value in exception_fields(error).items()}
        # Even when empty, it tells the engine an exception from a message that a server sent.
        fields["stack"] = "" if self._is_evidence else self._text("".join(traceback.format_tb(error.__traceback__)))
        return {words(name): value for name, value in fields.items() if value is not None}


def data_of(value: object, *, is_evidence: bool = False) -> Any:
    """`value` as JSON data, or `TOO_LARGE`. What cannot be read is None."""
    try:
        return _Reader(is_evidence).read(value)
    except _TooLarge:
        return TOO_LARGE


def _decoded(value: object) -> object:
    return value.decode(errors="replace") if type(value) is bytes or type(value) is bytearray else value


def evidence_of(error: object) -> Any:
    """An error as the engine reads it."""
    return data_of(_decoded(error), is_evidence=True)


def text_of(value: object) -> str:
    """Any value where a text was expected: an exception's last line, the text of bytes, or else its JSON."""
    if issubclass(type(value), BaseException):
        return f"{type(value).__name__}: {words(value)}".removesuffix(": ")
    data = "" if value is None else data_of(_decoded(value))
    return data if isinstance(data, str) else to_json(data)
