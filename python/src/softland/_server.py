"""The server module, for one set of options. `src/server` describes the calls, and makes every decision."""

from __future__ import annotations

import asyncio
import inspect
import json
import logging
import traceback
import uuid
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from . import _locales
from ._exceptions import field, is_cancellation, raised_of, unwrap
from ._explain import GENERIC_NOTICE, scrub_with
from ._native import Engine
from ._options import catalogue_of, engine_of
from ._types import ErrorInfo, notice_of
from ._values import data_of, evidence_of, to_json

Json = dict[str, Any]

logger = logging.getLogger("softland")

# The event loop holds its tasks only weakly.
_running_hooks: set[asyncio.Task[None]] = set()


def thrown_call(error: object, *, is_client_gone: bool = False) -> Json:
    """The fields of a call about an exception."""
    call = {"error": evidence_of(error), "isClientGone": is_client_gone}
    with suppress(Exception):
        error = unwrap(error)
        call["isClientGone"] = is_client_gone or is_cancellation(error)
        call["raised"] = data_of(raised_of(error))
    return call


def generic_incident() -> Json:
    return {"reference": str(uuid.uuid4()), "notice": asdict(GENERIC_NOTICE), "isLogged": True}


def _generic_answer(call: Json) -> Json:
    incident = generic_incident()
    kind, message = GENERIC_NOTICE.kind, GENERIC_NOTICE.message
    body = {
        "type": f"urn:softland:{kind}",
        "title": GENERIC_NOTICE.title,
        "status": 500,
        "detail": message,
        "kind": kind,
        "retryable": False,
        "reference": incident["reference"],
        "error": {"message": f"{message} [softland:{kind}]", "type": kind, "code": kind},
    }
    # No header can be checked for secrets now, but a browser needs these to read the answer.
    headers = [it for it in call.get("headers", []) if it[0].lower().startswith("access-control-allow-")]
    headers += [("content-type", "application/problem+json"), ("cache-control", "no-store")]
    return {"status": 500, "headers": headers, "body": to_json(body), "incident": incident}


def _accept_language(request: object) -> str:
    """Of an ASGI scope, or of any request that has `headers`."""
    with suppress(Exception):
        if isinstance(request, dict):
            return str(dict(request["headers"])[b"accept-language"], "latin-1")
        return str(field(request, "headers")["accept-language"])
    return ""


class Server:
    """Takes options that have been checked. If the engine fails, each call gives a generic answer."""

    def __init__(self, options: Mapping[str, Any]) -> None:
        self._usual = engine_of(options)
        catalogues = map(catalogue_of, options.get("locales") or [])
        self._by_tag = {it["tag"]: engine_of({**options, "locale": it}) for it in catalogues}
        self._on_error: Callable[[object, ErrorInfo], object] | None = options.get("on_error")
        self.has_secrets = any(options.get("secrets") or [])

    def engine(self, request: object) -> Engine:
        """The one for the request's language."""
        tag = self._by_tag and _locales.pick(self._by_tag, _accept_language(request))
        return self._by_tag[tag] if tag else self._usual

    def answer(self, call: Json, request: object) -> Json:
        try:
            return dict(json.loads(self.engine(request).answer(to_json(call))))
        except Exception:
            return _generic_answer(call)

    def error_text(self, call: Json, request: object) -> Json:
        try:
            return dict(json.loads(self.engine(request).error_text(to_json(call))))
        except Exception:
            incident = generic_incident()
            text = f"{GENERIC_NOTICE.message} [ref:{incident['reference']}] [softland:{GENERIC_NOTICE.kind}]"
            return {"text": text, "incident": incident}

    def close(self, call: Json, request: object) -> Json:
        try:
            return dict(json.loads(self.engine(request).close(to_json(call))))
        except Exception:
            return {"code": 1011, "reason": "", "incident": generic_incident()}

    def report(self, error: object, incident: Json, request: object) -> None:
        """Tells the app's hook, or else the log. A client that went away is news to neither."""
        reference, notice = incident["reference"], notice_of(incident["notice"])
        if notice.kind == "cancelled" and not incident["isLogged"]:
            return
        summary = f"{reference} {notice.kind}: {notice.details or notice.title}"
        if self._on_error is None:
            if incident["isLogged"]:
                self._log(summary, error)
            return
        try:
            result = self._on_error(error, ErrorInfo(reference, notice, request))
            if inspect.isawaitable(result):
                self._start(result, summary)
        except Exception as failure:
            self._log(f"on_error failed on {summary}", failure)

    def _start(self, hook: Awaitable[object], summary: str) -> None:
        """Runs an asynchronous hook beside the answer, which does not wait for it."""

        async def finish() -> None:
            try:
                await hook
            except Exception as failure:
                self._log(f"on_error failed on {summary}", failure)

        try:
            loop = asyncio.get_running_loop()
        except RuntimeError:
            loop = None
        if loop is None:
            return asyncio.run(finish())
        task = loop.create_task(finish())
        _running_hooks.add(task)
        task.add_done_callback(_running_hooks.discard)

    def _log(self, summary: str, error: Any) -> None:
        """The traceback goes as text, since `exc_info` would hand the exception's own words to every handler."""
        with suppress(Exception):
            if isinstance(error, BaseException):
                lines = "".join(traceback.format_exception(error)).rstrip()
                summary += f"\n{scrub_with(self._usual, lines, is_for_logs=True)}"
        logger.error("softland: %s", summary)
