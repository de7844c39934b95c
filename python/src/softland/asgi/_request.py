"""What is known of one request, for whatever answers it."""

from __future__ import annotations

import json
from contextlib import suppress

from .._native import BodyFilter
from .._server import Json, Server, thrown_call
from ._codings import CompressedFilter
from ._types import Message, Scope

# A longer body is not kept.
MAX_BODY_BYTES = 1 << 20


class Request:
    def __init__(self, server: Server, scope: Scope) -> None:
        self.server = server
        self.scope = scope
        self.engine = server.engine(scope)
        self.is_client_gone = False
        # The first part of its body, and whether that is all.
        self._opening: bytes | None = None
        self._is_whole = False

    def note(self, received: Message) -> None:
        if received["type"].endswith(".disconnect"):
            self.is_client_gone = True
        elif received["type"] == "http.request" and not self._opening:
            body = received.get("body", b"")
            self._opening = body[:MAX_BODY_BYTES]
            self._is_whole = len(body) <= MAX_BODY_BYTES and not received.get("more_body")

    def json(self) -> object:
        """Its body may show a stream's protocol, and has the id of a JSON-RPC call."""
        with suppress(ValueError, RecursionError):
            return json.loads(self._opening or b"")
        return None

    def _is_about_body(self, error: BaseException) -> bool:
        if self._opening is None or not isinstance(error, json.JSONDecodeError):
            return False
        source = error.doc.encode(errors="replace")
        return source == self._opening if self._is_whole else source.startswith(self._opening)

    def thrown_call(self, error: BaseException) -> Json:
        return {**thrown_call(error, is_client_gone=self.is_client_gone), "isRequestBody": self._is_about_body(error)}

    def report(self, error: object, incident: Json) -> None:
        self.server.report(error, incident, self.scope)

    def report_unanswered(self, error: BaseException) -> None:
        """For an exception that came after the answer's end."""
        self.report(error, self.server.error_text(self.thrown_call(error), self.scope)["incident"])

    def report_events(self, body: BodyFilter | CompressedFilter) -> None:
        for it in json.loads(body.take_incidents()):
            self.report(it["event"], it["incident"])

    def without_secrets(self, message: Message) -> Message:
        """For a message that has only headers to hide them in."""
        if not self.server.has_secrets or not message.get("headers"):
            return message
        return {**message, "headers": self.engine.filter("secrets", list(message["headers"]), False, ())[0]}
