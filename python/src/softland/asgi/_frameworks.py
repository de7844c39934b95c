"""Gets at what frameworks keep from a middleware: exceptions that they have caught, and CORS headers."""

from __future__ import annotations

import copy
import sys
from contextlib import suppress
from typing import Any

from .._exceptions import classes, field, is_cancellation
from ._types import App, Headers, Message, Receive, Scope, Send

MAX_LAYERS = 64

_DJANGOS_ERROR = "softland.error"


def _note_djangos_error(request: object = None, **_: object) -> None:
    if (scope := field(request, "scope")) is not None:
        scope[_DJANGOS_ERROR] = sys.exc_info()[1]


def listen_to_django() -> None:
    """Django turns an exception into a page, and only a signal tells of it."""
    if signals := sys.modules.get("django.core.signals"):
        signals.got_request_exception.connect(_note_djangos_error)


def handled_error(scope: Scope) -> BaseException | None:
    """The exception that the response under way stands for. Starlette sends from inside its `except` block."""
    return scope.pop(_DJANGOS_ERROR, None) or sys.exc_info()[1]


def behind_false_disconnect(error: Exception) -> Exception:
    """Starlette takes any `OSError` in a stream for a disconnect, even that of the app's own file or socket."""
    return error.__context__ if is_cancellation(error) and isinstance(error.__context__, OSError) else error


async def stop_if_producer_failed() -> None:
    """FastAPI makes its server-sent events in a task of their own, and ends the stream cleanly if that task raises.

    The sender has been cancelled by then. Letting that take effect holds the end back, and the exception comes instead.
    """
    if anyio := sys.modules.get("anyio.lowlevel"):
        await anyio.checkpoint_if_cancelled()


def cors_headers(app: App, scope: Scope) -> Headers:
    """What a `CORSMiddleware` inside `app` would have added, had the exception not flown past it."""
    layer: Any = app
    for _ in range(MAX_LAYERS):
        if "starlette.CORSMiddleware" in classes(layer):
            break
        layer = field(layer, "middleware_stack") or field(layer, "app")
    else:
        return []
    headers: Headers = []

    async def respond(_scope: Scope, _receive: Receive, send: Send) -> None:
        await send({"type": "http.response.start", "status": 500, "headers": []})

    async def collect(message: Message) -> None:
        headers.extend(message["headers"])

    layer = copy.copy(layer)
    layer.app = respond
    # Nothing in it waits, so its first step ends it, with `StopIteration`.
    with suppress(Exception):
        layer(scope, None, collect).send(None)
    return headers
