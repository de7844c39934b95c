"""What calls return, and the options that they take."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypedDict

Catalogue = str | Mapping[str, Any]
"""The tag of a catalogue that comes with softland, or one of the app's own as `json.load` gives it."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Notice:
    """What to tell the user about an error. Text from the error is sanitized. `docs/errors.md` lists the kinds."""

    kind: str
    reason: str | None = None
    severity: Literal["critical", "high", "medium", "low"]
    channel: Literal["session-expired", "toast", "chat", "none"]
    title: str
    message: str
    details: str | None = None
    action: str | None = None
    label: str | None = None
    retryable: bool
    retry_after_ms: int | None = None
    code: str | None = None
    status: int | None = None
    request_id: str | None = None
    count: int = 1
    rule: str | None = None


def notice_of(fields: Mapping[str, Any]) -> Notice:
    return Notice(**{re.sub("(?=[A-Z])", "_", name).lower(): value for name, value in fields.items()})


class Problem(NamedTuple):
    """An `application/problem+json` answer. The order is Flask's, so an error handler can return it as it is."""

    body: dict[str, Any]
    status: int
    headers: dict[str, Any]
    """Texts, but a list of them for a `set-cookie` that repeats."""


@dataclass(frozen=True, slots=True)
class ErrorInfo:
    """What `on_error` gets beside the error."""

    reference: str
    """The id that the client receives."""
    notice: Notice
    """With sanitized details, whether or not the client receives them."""
    request: Any
    """The ASGI scope, or the `request` that the call was given."""


class SanitizeOptions(TypedDict, total=False):
    disable: Collection[str] | None
    allow: Collection[str] | None
    keys: Collection[str] | None
    secrets: Collection[str | None] | None
    patterns: Collection[str] | None


class ExplainOptions(SanitizeOptions, total=False):
    locale: Catalogue | None
    details: bool | None
    codes: Mapping[str, Any] | None
    phrases: Mapping[str, str] | None
    kinds: Mapping[str, Mapping[str, str]] | None
    unauthorized: Literal["app", "provider"] | None
    audience: Literal["owner", "customer"] | None
    trace: bool | None


class ServerOptions(ExplainOptions, total=False):
    upstream: Literal["app", "provider"] | None
    locales: Sequence[Catalogue] | None
    on_error: Callable[[Any, ErrorInfo], object] | None
