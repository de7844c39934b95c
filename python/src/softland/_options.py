"""Checks the types of options, and compiles them. What their values may mean is checked in Rust."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Collection, Mapping
from functools import lru_cache
from typing import Any

from . import _locales
from ._native import Engine
from ._types import Catalogue

Shape = tuple[Callable[[Any], bool], str]
"""A test of a value, and the words that finish "must be"."""


def _is_list_of(*types: type) -> Callable[[Any], bool]:
    def fits(value: Any) -> bool:
        is_list = isinstance(value, Collection) and not isinstance(value, (str, bytes, Mapping))
        return is_list and all(isinstance(item, types) for item in value)

    return fits


def one_of(*choices: str) -> Shape:
    return (lambda value: value in choices, " or ".join(map(repr, choices)))


TEXTS: Shape = (_is_list_of(str, type(None)), "a list of strings")
BOOLEAN: Shape = (lambda value: isinstance(value, bool), "True or False")
MAPPING: Shape = (lambda value: isinstance(value, Mapping), "a dict")
FUNCTION: Shape = (callable, "a function")
LOCALE: Shape = (lambda value: isinstance(value, (str, Mapping)), "a language tag or a catalogue")

SANITIZE = dict.fromkeys(["disable", "allow", "keys", "secrets", "patterns"], TEXTS)
EXPLAIN: dict[str, Shape] = {
    **SANITIZE,
    "locale": LOCALE,
    "details": BOOLEAN,
    "codes": MAPPING,
    "phrases": MAPPING,
    "kinds": (lambda value: isinstance(value, Mapping) and _is_list_of(Mapping)(value.values()), "a dict of dicts"),
    "unauthorized": one_of("app", "provider"),
    "audience": one_of("owner", "customer"),
    "trace": BOOLEAN,
}
SERVER: dict[str, Shape] = {
    **EXPLAIN,
    "upstream": one_of("app", "provider"),
    "locales": (_is_list_of(str, Mapping), "a list of language tags or catalogues"),
    "on_error": FUNCTION,
}


def option_error(field: str, problem: str) -> ValueError:
    """Names the field and never repeats its value, which may be a secret."""
    return ValueError(f"softland: {field} {problem}")


def check(options: Mapping[str, Any], shapes: Mapping[str, Shape]) -> None:
    """Refuses unknown names too: a misspelt `secrets` would hide nothing, in silence."""
    for name, value in options.items():
        if name not in shapes:
            raise option_error(name, "is not an option")
        fits, expected = shapes[name]
        if value is not None and not fits(value):
            raise option_error(name, f"must be {expected}")


def catalogue_of(locale: Catalogue) -> Mapping[str, Any]:
    if isinstance(locale, str):
        catalogues = _locales.built_in()
        if tag := _locales.closest(catalogues, locale):
            return catalogues[tag]
        raise option_error("locale", f"must be a catalogue, or one of {', '.join(catalogues)}")
    tag = locale.get("tag")
    if not isinstance(tag, str) or not re.fullmatch("[a-z]{2,8}(-[a-z0-9]{1,8})*", "-".join(_locales.subtags(tag))):
        raise option_error("locale.tag", "must be a language tag")
    return locale


def _plain(value: Any) -> object:
    return dict(value) if isinstance(value, Mapping) else list(value)


# Functions take their options anew with each call.
_compiled = lru_cache(maxsize=32)(Engine)


def engine_of(options: Mapping[str, Any]) -> Engine:
    """The engine for options that have been checked."""
    data = {name: value for name, value in options.items() if name in EXPLAIN and value is not None}
    if "locale" in data:
        data["locale"] = catalogue_of(data["locale"])
    try:
        source = json.dumps(data, ensure_ascii=False, allow_nan=False, default=_plain) if data else "{}"
    except (TypeError, ValueError, RecursionError):
        raise option_error("codes, phrases, kinds and locale", "must hold only what JSON can") from None
    return _compiled(source, options.get("upstream") == "app")
