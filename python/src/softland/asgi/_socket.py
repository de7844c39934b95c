"""Turns the messages of one WebSocket into safe ones. It does no I/O."""

from __future__ import annotations

from collections.abc import Sequence

from .._native import BodyFilter
from .._server import Json
from ._request import Request
from ._response import Response, ResponseOptions
from ._types import Message

# RFC 6455, sections 5.5 and 7.4.1
MAX_REASON_BYTES = 123
INTERNAL_ERROR = 1011


class Socket:
    def __init__(self, request: Request, options: ResponseOptions) -> None:
        self._request = request
        self._is_accepted = self._is_closed = False
        # The answer to a handshake that is refused.
        self._denial = Response(request, options, "websocket.http")
        self._texts = request.engine.filter("frames", (), False, ())[1]
        self._binaries = request.engine.filter("binary-frames", (), False, ())[1]

    def translate(self, message: Message) -> Sequence[Message]:
        kind = message["type"]
        if kind == "websocket.send":
            return (self._frame(message),)
        if kind == "websocket.close":
            return (self._own_close(message),)
        if kind == "websocket.accept":
            self._is_accepted = True
            return (self._request.without_secrets(message),)
        return self._denial.translate(message)

    def fail(self, error: BaseException) -> Sequence[Message]:
        """The last messages, now that the app has raised."""
        request = self._request
        if self._is_closed or request.is_client_gone:
            request.report_unanswered(error)
            return ()
        if not self._is_accepted and "websocket.http.response" in (request.scope.get("extensions") or {}):
            return self._denial.fail(error)
        return (self._close(error, {**request.thrown_call(error), "code": INTERNAL_ERROR}),)

    def _changed(self, frames: BodyFilter | None, frame: bytes) -> bytes | None:
        if frames is None or (safe := frames.push(frame, True)) is None:
            return None
        self._request.report_events(frames)
        return safe

    def _frame(self, message: Message) -> Message:
        if (text := message.get("text")) is not None:
            safe = self._changed(self._texts, text.encode(errors="replace"))
            return message if safe is None else {**message, "text": safe.decode(errors="replace")}
        safe = self._changed(self._binaries, message.get("bytes") or b"")
        return message if safe is None else {**message, "bytes": safe}

    def _own_close(self, message: Message) -> Message:
        """A close with 1011 is like a 5xx that the app built, and any other like its 4xx."""
        reason = message.get("reason")
        if message.get("code") == INTERNAL_ERROR:
            close = {"code": INTERNAL_ERROR, "reason": str(reason or "")}
            return self._close(close, close)
        if reason and isinstance(reason, str):
            refusal = self._request.engine.filter("refusal", (), False, ())[1]
            if (safe := self._changed(refusal, reason.encode(errors="replace"))) is not None:
                message = {**message, "reason": safe[:MAX_REASON_BYTES].decode(errors="ignore")}
        self._is_closed = True
        return message

    def _close(self, error: object, call: Json) -> Message:
        self._is_closed = True
        close = self._request.server.close(call, self._request.scope)
        self._request.report(error, close["incident"])
        return {"type": "websocket.close", "code": close["code"], "reason": close["reason"]}
