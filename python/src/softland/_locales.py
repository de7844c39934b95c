"""Finds catalogues by their tags."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from typing import Any

from ._native import CATALOGUES

# A header of any length is cut here.
MAX_WISHES = 32


def subtags(tag: str) -> list[str]:
    """People write `zh_cn`, and POSIX `zh_CN.UTF-8`, for `zh-CN`."""
    return re.split("[-_]", re.split("[.@]", tag.strip().lower())[0])


def _written_language(tag: str) -> str:
    """Portugal can read Brazil's catalogue, but Traditional Chinese is another script."""
    language, *rest = subtags(tag)
    is_traditional = language == "zh" and "hans" not in rest and not {"hant", "tw", "hk", "mo"}.isdisjoint(rest)
    return "zh-hant" if is_traditional else language


def closest(tags: Iterable[str], wish: str) -> str | None:
    readable = [tag for tag in tags if _written_language(tag) == _written_language(wish)]
    return max(readable, key=lambda tag: subtags(tag) == subtags(wish), default=None)


def pick(tags: Iterable[str], accept_language: str) -> str | None:
    """The best tag by the header's weights (RFC 9110, section 12.5.4). None if English comes first, or none fits."""
    wishes = []
    for part in accept_language.lower().split(",", MAX_WISHES)[:MAX_WISHES]:
        wish, _, weight = part.replace(" ", "").partition(";q=")
        with suppress(ValueError):
            wishes.append((float(weight or 1), wish))
    for _, wish in sorted((it for it in wishes if it[0] > 0), key=lambda it: -it[0]):
        if (tag := closest(tags, wish)) or subtags(wish)[0] == "en":
            return tag
    return None


@cache
def built_in() -> dict[str, Mapping[str, Any]]:
    return {catalogue["tag"]: catalogue for catalogue in map(json.loads, CATALOGUES)}
