"""An exception's fields, under the names that the engine reads. Libraries are known by name, and none is imported."""

from __future__ import annotations

import errno
from collections.abc import Mapping
from contextlib import suppress
from http.client import responses as STATUS_PHRASES
from typing import Any

MAX_BODY_BYTES = 64 << 10
MAX_WRAPPERS = 16

# What classes keep as constants, properties or slots, where `vars` does not look.
HIDDEN_FIELDS = ("code", "params", "status", "status_code", "errno", "sqlstate", "pgcode", "retry_after", "url")

MODEL_SDKS = {"openai", "anthropic", "groq", "cohere", "mistralai", "litellm", "ollama", "together"}

# The work was called off, or the client has gone.
CANCELLATIONS = {
    "asyncio.CancelledError",
    "builtins.GeneratorExit",
    "concurrent.CancelledError",
    "django.RequestAborted",
    "starlette.ClientDisconnect",
    "starlette.WebSocketDisconnect",
    "trio.Cancelled",
    "uvicorn.ClientDisconnected",
    "werkzeug.ClientDisconnected",
}


def field(value: object, *path: str) -> Any:
    """The attribute at the end of a path, or None if it is missing or its property raises."""
    try:
        for name in path:
            value = getattr(value, name)
    except Exception:
        return None
    return value


def words(value: object) -> str:
    try:
        return str(value)
    except Exception:
        return ""


def classes(value: object) -> set[str]:
    """Its class and the bases of that, each as `package.Class`."""
    return {f"{words(it.__module__).partition('.')[0]}.{it.__name__}" for it in type(value).__mro__}


def is_cancellation(error: object) -> bool:
    return not CANCELLATIONS.isdisjoint(classes(error))


def is_model_sdks(error: object) -> bool:
    return any(name.partition(".")[0] in MODEL_SDKS for name in classes(error))


def _members(error: object) -> list[BaseException]:
    """Those of a group, without the tasks that were only cancelled because another failed."""
    is_group = not classes(error).isdisjoint({"builtins.BaseExceptionGroup", "exceptiongroup.BaseExceptionGroup"})
    members = field(error, "exceptions") if is_group else None
    if not isinstance(members, tuple):
        return []
    return [it for it in members if not is_cancellation(it)] or list(members[:1])


def _cause(error: object) -> BaseException | None:
    cause: BaseException | None = field(error, "__cause__")
    if cause is None and not field(error, "__suppress_context__"):
        cause = field(error, "__context__")
    # A timeout works by cancelling.
    return None if is_cancellation(cause) else cause


def unwrap(error: object) -> object:
    """The error inside wrappers that say nothing of their own: a group of one, Flask's 500, Starlette's complaint."""
    for _ in range(MAX_WRAPPERS):
        if len(members := _members(error)) == 1:
            inner: object = members[0]
        elif type(error) is RuntimeError and words(error).startswith("Caught handled exception"):
            inner = error.__cause__
        else:
            inner = field(error, "original_exception") if "werkzeug.HTTPException" in classes(error) else None
        if inner is None:
            break
        error = inner
    return error


def header_pairs(headers: Any) -> list[tuple[str, str]]:
    try:
        return [(str(name), str(value)) for name, value in (headers.items() if hasattr(headers, "items") else headers)]
    except Exception:
        return []


def raised_of(error: object) -> dict[str, Any] | None:
    """The `raised` of a call to the server, if a framework made the error for the client."""
    kinds = classes(error)
    if "fastapi.RequestValidationError" in kinds:
        return {"status": 422, "issues": [{"loc": it["loc"], "msg": it["msg"]} for it in field(error, "errors")()]}
    if "starlette.HTTPException" in kinds:
        status, headers, message = (field(error, name) for name in ("status_code", "headers", "detail"))
        stock = STATUS_PHRASES.get(status)
    elif "werkzeug.HTTPException" in kinds:
        status, headers, message = field(error, "code"), field(error, "get_headers")(), field(error, "description")
        stock = field(type(error), "description") if type(error).__module__.startswith("werkzeug.") else None
    else:
        return None
    # `HTTPException(502, str(error))` holds no sentence that was written for users.
    quoted = "" if (context := field(error, "__context__")) is None else words(context)
    is_exposed = isinstance(message, str) and message != stock and status != 500 and not (quoted and quoted in message)
    return {"status": status, "headers": header_pairs(headers), "message": message if is_exposed else None}


def response_fields(response: object) -> dict[str, Any] | None:
    """For a response of httpx, requests or aiohttp. Only what was read already is taken of its body."""
    status = field(response, "status_code") or field(response, "status")
    if not isinstance(status, int) or field(response, "headers") is None:
        return None
    content = field(response, "_content")
    return {
        "status": status,
        "headers": dict(header_pairs(field(response, "headers"))),
        "url": words(field(response, "url") or ""),
        "body": content[:MAX_BODY_BYTES].decode(errors="replace") if isinstance(content, bytes) else None,
    }


def _exchange_fields(error: BaseException) -> dict[str, Any]:
    """What an HTTP client has attached. Of the request only the address counts, since the rest is the user's."""
    url = field(error, "request", "url") or field(error, "request_info", "url") or field(error, "url")
    response = field(error, "response")
    fields = {
        "request": None,
        # botocore's is a dict.
        "response": response if isinstance(response, Mapping) else None,
        "url": url and words(url),
        "headers": dict(header_pairs(field(error, "headers"))) or None,
        **(response_fields(response) or {}),
    }
    if not fields.get("body"):
        is_answer = url or field(error, "status_code") or field(error, "status")
        fields["body"] = field(error, "body") if is_answer else None
    if is_model_sdks(error):
        fields["requestID"] = field(error, "request_id") or ""
    return fields


def _own_fields(error: BaseException) -> dict[str, Any]:
    fields = {name: value for name, value in vars(error).items() if not words(name).startswith("_")}
    fields |= {name: field(error, name) for name in HIDDEN_FIELDS}
    if fields["code"] is None:
        is_systems = isinstance(error, OSError) and isinstance(fields["errno"], int)
        fields["code"] = errno.errorcode.get(fields["errno"]) if is_systems else fields.get("sqlite_errorname")
    return fields


def _raised_fields(error: BaseException, raised: dict[str, Any]) -> dict[str, Any]:
    """Its headers are for the client, its `body` is the request's, and what led up to it is the app's affair."""
    detail = field(error, "detail") or field(error, "description")
    own = detail if isinstance(detail, Mapping) else _own_fields(error)
    return {
        "name": type(error).__name__,
        "message": detail,
        "status": raised["status"],
        "code": own.get("code"),
        "params": own.get("params"),
        "issues": raised.get("issues"),
    }


def exception_fields(error: BaseException) -> dict[str, Any]:
    """Unset fields are None. Causes and members are still exceptions."""
    if is_cancellation(error):
        return {"name": "CancelledError"}
    fields: dict[str, Any] = {}
    with suppress(Exception):
        if raised := raised_of(error):
            return _raised_fields(error, raised)
        fields = {**_own_fields(error), **_exchange_fields(error)}
    members = _members(error)
    cause = members[0] if members else _cause(error)
    core = {
        "name": type(error).__name__,
        "message": words(error) or fields.get("message"),
        "cause": fields.get("cause") if cause is None else cause,
        "errors": members[1:] or fields.get("errors"),
    }
    # Of two codes the engine prefers the later, so the class comes first, as in JavaScript.
    return {**core, **fields, **core}
