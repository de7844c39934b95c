"""Turns the messages of one response into safe ones. It does no I/O."""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from .._exceptions import header_pairs, is_model_sdks, unwrap, words
from .._native import BodyFilter
from .._server import Json, generic_incident
from .._values import to_json
from ._codings import FORMATS, CompressedFilter, decoded_start
from ._frameworks import cors_headers, handled_error
from ._request import Request
from ._types import App, Headers, Message, Scope

if TYPE_CHECKING:
    from .._native import _Purpose

# This much of an error response is read before it is answered.
MAX_FAILURE_BYTES = 8 << 10

# A header that the app wrote wrongly is left out, rather than be the next error.
VALID_HEADER = re.compile(r"[\w!#$%&'*+.^`|~-]+\n[\t -~\x80-\xff]*", re.ASCII)


class BrokenResponse(Exception):
    """Has the server drop the connection, since a body that merely ended could pass for a whole one."""


@dataclass(frozen=True)
class ResponseOptions:
    app: App
    headers: Mapping[str, str] | Callable[[Scope], Mapping[str, str]] | None
    pass_through: Callable[[Message, Scope], object] | None


def _texts(headers: Headers) -> list[tuple[str, str]]:
    return [(name.decode("latin-1").lower(), value.decode("latin-1")) for name, value in headers]


def _bytes(headers: Sequence[Sequence[str]]) -> Headers:
    valid = [(name, value) for name, value in headers if VALID_HEADER.fullmatch(f"{name}\n{value}")]
    return [(name.lower().encode(), value.strip(" \t").encode("latin-1")) for name, value in valid]


def _is_fetched(fields: Mapping[bytes, bytes]) -> bool:
    """Whether the app has copied upstream's headers. One alone is no sign: Flask dates files, and apps set `Server`."""
    return b"date" in fields and (b"server" in fields or b"via" in fields)


def _coding(fields: Mapping[bytes, bytes]) -> bytes:
    coding = fields.get(b"content-encoding", b"")
    return coding and coding.strip().lower().removeprefix(b"identity")


def _copied_error(handled: BaseException | None, body: str) -> BaseException | None:
    """The error of a model's SDK that `body` repeats, as with `HTTPException(error.status_code, str(error))`."""
    for error in (handled, handled.__context__) if handled is not None else ():
        if is_model_sdks(error) and (text := words(error)) and (text in body or to_json(text)[1:-1] in body):
            return error
    return None


class Response:
    """The start is held while an error's body is read, and until a body's new length is known. Nothing else is."""

    def __init__(self, request: Request, options: ResponseOptions, prefix: str = "http") -> None:
        self._request = request
        self._options = options
        self._prefix = prefix
        self.is_started = self._is_over = self._is_replaced = False
        self._filter: BodyFilter | CompressedFilter | None = None
        # A start that waits for the body, and the length that it declared.
        self._start: Message | None = None
        self._length = b""
        # The body so far of an error response, and the exception that it stands for.
        self._failure: bytes | None = None
        self._handled: BaseException | None = None
        # A program may run its whole server inside an `except` block.
        self._unrelated = sys.exc_info()[1]

    def translate(self, message: Message) -> Sequence[Message]:
        # Every event of a stream comes this way.
        if self.is_started and self._filter and message.get("more_body") and "body" in message:
            safe = self._filter.push(message["body"], False)
            return (message if safe is None else self._changed(message, safe),)
        kind = message["type"]
        if self._is_replaced:
            return ()
        if kind == "http.response.body" or kind == "websocket.http.response.body":
            return self._body(message) if self._failure is None else self._read_failure(message)
        if kind == "http.response.start" or kind == "websocket.http.response.start":
            return self._begin(message)
        # An extension, such as trailers or a file by its path, for which a start cannot wait.
        if self._failure is not None:
            earlier = self._answer_failure(self._chunk(self._failure, is_last=False))
        else:
            earlier = self._body(self._chunk(b"", is_last=False)) if self._start else ()
        return earlier if self._is_replaced else [*earlier[:1], self._request.without_secrets(message)]

    def fail(self, error: BaseException) -> Sequence[Message]:
        """The last messages, now that the app has raised, or `BrokenResponse` if the body has no place for them."""
        request = self._request
        if not self.is_started:
            headers = _texts(self._start["headers"]) if self._start else []
            kept = [it for it in headers if it[0].startswith(("access-control-", "set-cookie", "vary"))]
            return self._problem(error, request.thrown_call(error), kept)
        if self._is_over:
            # Starlette raises again what it has answered.
            if not self._is_replaced or unwrap(error) is not unwrap(self._handled):
                request.report_unanswered(error)
            return ()
        last, incident = self._last_event(error)
        request.report(error, incident)
        if last is not None:
            return [self._chunk(last, is_last=True)]
        if incident["isLogged"] or not request.is_client_gone:
            raise BrokenResponse(f"the response broke off; see the log for {incident['reference']}")
        return ()

    def _chunk(self, body: bytes, *, is_last: bool) -> Message:
        return {"type": f"{self._prefix}.response.body", "body": body, "more_body": not is_last}

    def _begin(self, start: Message) -> Sequence[Message]:
        # ASGI allows any iterable, which could be read only once.
        start = {**start, "headers": list(start.get("headers", ()))}
        if start["status"] < 400:
            return self._open(start, "errors" if start["status"] < 300 else "secrets")
        if self._is_left_alone(start):
            return self._open(start, "secrets")
        handled = handled_error(self._request.scope)
        self._start, self._failure, self._handled = start, b"", None if handled is self._unrelated else handled
        return ()

    def _is_left_alone(self, start: Message) -> bool:
        try:
            return bool(self._options.pass_through and self._options.pass_through(start, self._request.scope))
        except Exception as failure:
            self._request.report_unanswered(failure)
            return False

    def _open(self, start: Message, purpose: _Purpose) -> Sequence[Message]:
        """Gives the body its filter, and lets the start go unless the body's length may change."""
        request = self._request
        fields = {name.lower(): value for name, value in start["headers"]}
        length, coding = fields.get(b"content-length"), _coding(fields)
        is_readable = not coding or (coding in FORMATS and start["status"] != 206)
        is_file = b"accept-ranges" in fields or fields.get(b"content-disposition", b"").find(b"filename") >= 0
        is_fetched = _is_fetched(fields)
        if not is_readable or (purpose == "errors" and is_file and not is_fetched):
            purpose = "secrets"
        # The request's headers tell how to end a stream that breaks, and a body of known length is none.
        request_headers = () if length else list(request.scope.get("headers", ()))
        start["headers"], body = request.engine.filter(purpose, start["headers"], is_fetched, request_headers)
        self._filter, self._start = body, None
        if body and coding and is_readable and request.scope.get("method") != "HEAD" and start["status"] != 304:
            self._filter = CompressedFilter(body, coding)
            start["headers"] = [it for it in start["headers"] if it[0] != b"content-length"]
        if length and b"content-length" not in dict(start["headers"]):
            self._start, self._length = start, length
            return ()
        self.is_started = True
        return (start,)

    def _body(self, message: Message) -> Sequence[Message]:
        chunk, is_last, start = message.get("body", b""), not message.get("more_body"), self._start
        # Middleware sends a whole body as one part of a stream.
        is_whole = start is not None and (is_last or b"%d" % len(chunk) == self._length)
        if self._filter and (safe := self._filter.push(chunk, is_last or is_whole)) is not None:
            message, self._length = self._changed(message, safe), b"%d" % len(safe)
        self._is_over = is_last
        if start is None:
            return (message,)
        if is_whole:
            start["headers"].append((b"content-length", self._length))
        self._start, self.is_started = None, True
        return (start, message)

    def _changed(self, message: Message, safe: bytes) -> Message:
        assert self._filter is not None
        self._request.report_events(self._filter)
        return {**message, "body": safe}

    def _read_failure(self, message: Message) -> Sequence[Message]:
        assert self._start is not None and self._failure is not None
        self._failure += message.get("body", b"")
        is_live = any(b"text/event-stream" in value for _, value in self._start["headers"])
        if message.get("more_body") and len(self._failure) <= MAX_FAILURE_BYTES and not (is_live and self._failure):
            return ()
        return self._answer_failure({**message, "body": self._failure})

    def _answer_failure(self, message: Message) -> Sequence[Message]:
        """`message` has all that has come of an error response's body."""
        assert self._start is not None
        request, start, error, self._failure = self._request, self._start, self._handled, None
        status, headers = start["status"], _texts(start["headers"])
        own_headers = [it for it in headers if not it[0].startswith("content-")]
        if error is not None and status >= 500:
            call = request.thrown_call(error)
            # The exception says more than a framework's 500, and one that was raised for the client has its sentence.
            if raised.get("message") if (raised := call.get("raised")) else status == 500:
                return self._problem(error, call, own_headers)

        fields = {name.lower(): value for name, value in start["headers"]}
        body = message["body"]
        if coding := _coding(fields):
            body = decoded_start(body, coding, MAX_FAILURE_BYTES + 1)
        response: Json = {
            "status": status,
            "headers": headers,
            "body": (body or b"")[:MAX_FAILURE_BYTES].decode(errors="replace"),
            "isCut": body is None or len(body) > MAX_FAILURE_BYTES or bool(message.get("more_body")),
            "isFetched": _is_fetched(fields),
        }
        if copied := _copied_error(error, response["body"]):
            return self._problem(copied, request.thrown_call(copied), own_headers)
        added = self._added_headers()
        answer = request.server.answer({"response": response, "headers": added}, request.scope)
        if "purpose" not in answer:
            return self._replace(
                error or {"status": status, "headers": dict(headers), "body": response["body"]}, answer
            )
        start["headers"] += [it for it in _bytes(added) if it[0] not in fields]
        return [*self._open(start, answer["purpose"]), *self._body(message)]

    def _added_headers(self) -> list[tuple[str, str]]:
        headers = self._options.headers
        try:
            return header_pairs(headers(self._request.scope) if callable(headers) else headers)
        except Exception as failure:
            self._request.report_unanswered(failure)
            return []

    def _problem(self, error: BaseException, call: Json, headers: list[tuple[str, str]]) -> Sequence[Message]:
        request = self._request
        if "access-control-allow-origin" not in dict(headers):
            headers += _texts(cors_headers(self._options.app, request.scope))
        call["headers"] = headers + self._added_headers()
        return self._replace(error, request.server.answer(call, request.scope))

    def _replace(self, error: object, answer: Json) -> Sequence[Message]:
        self.is_started = self._is_over = self._is_replaced = True
        self._filter = None
        self._request.report(error, answer["incident"])
        body = answer["body"].encode()
        headers = [*_bytes(answer["headers"]), (b"content-length", b"%d" % len(body))]
        return (
            {"type": f"{self._prefix}.response.start", "status": answer["status"], "headers": headers},
            self._chunk(b"" if self._request.scope.get("method") == "HEAD" else body, is_last=True),
        )

    def _last_event(self, error: BaseException) -> tuple[bytes | None, Json]:
        request = self._request
        call = request.thrown_call(error)
        if self._filter is None:
            return None, request.server.error_text(call, request.scope)["incident"]
        with suppress(Exception):
            last = self._filter.fail(to_json({**call, "request": request.json()}))
            return last, json.loads(self._filter.take_incidents())[-1]["incident"]
        return None, generic_incident()
