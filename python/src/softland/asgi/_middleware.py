"""The I/O between an app and its server."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING

from .._exceptions import unwrap
from .._options import FUNCTION, SERVER, Shape, check
from .._server import Server
from .._types import ServerOptions
from ._frameworks import behind_false_disconnect, listen_to_django, stop_if_producer_failed
from ._request import Request
from ._response import Response, ResponseOptions
from ._socket import Socket
from ._types import App, Message, Receive, Scope, Send

if TYPE_CHECKING:
    from typing_extensions import Unpack

SHAPES: dict[str, Shape] = {
    **SERVER,
    "app": (callable, "an ASGI app"),
    "headers": (lambda value: callable(value) or isinstance(value, Mapping), "a dict, or a function that returns one"),
    "pass_through": FUNCTION,
}

# With these a server reads a file by itself, and no filter sees its bytes.
FILE_EXTENSIONS = ("http.response.pathsend", "http.response.zerocopysend")


class ErrorMiddleware:
    """Answers an app's failures with safe problems, and rewrites the errors in its streams and sockets.

    The app's own 4xx stays as it is, but for credentials and stack traces. `headers` are added to every error
    response. `pass_through(start, scope)` chooses error responses, by their first message, to leave alone.
    """

    def __init__(
        self,
        app: App,
        *,
        headers: Mapping[str, str] | Callable[[Scope], Mapping[str, str]] | None = None,
        pass_through: Callable[[Message, Scope], object] | None = None,
        **options: Unpack[ServerOptions],
    ) -> None:
        check({**options, "app": app, "headers": headers, "pass_through": pass_through}, SHAPES)
        self.app = app
        self._server = Server(options)
        self._options = ResponseOptions(app, headers, pass_through)
        listen_to_django()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] not in ("http", "websocket"):
            return await self.app(scope, receive, send)
        if self._server.has_secrets and (extensions := scope.get("extensions")):
            scope["extensions"] = {name: it for name, it in extensions.items() if name not in FILE_EXTENSIONS}
        request = Request(self._server, scope)
        answer = Response(request, self._options) if scope["type"] == "http" else Socket(request, self._options)
        # What the server, or a middleware around this one, has raised into the app. That one expects it back.
        foreign: Exception | None = None

        async def noting_receive() -> Message:
            nonlocal foreign
            try:
                message = await receive()
            except Exception as error:
                foreign = error
                raise
            request.note(message)
            return message

        async def safe_send(message: Message) -> None:
            nonlocal foreign
            if not message.get("more_body") and isinstance(answer, Response) and answer.is_started:
                await stop_if_producer_failed()
            for safe in answer.translate(message):
                try:
                    await send(safe)
                except Exception as error:
                    # So ASGI says that the connection is closed.
                    request.is_client_gone |= isinstance(error, OSError)
                    foreign = error
                    raise

        try:
            return await self.app(scope, noting_receive, safe_send)
        except Exception as error:
            if unwrap(error) is foreign:
                raise
            failure = error if request.is_client_gone else behind_false_disconnect(error)
        # Outside the block, so that a `BrokenResponse` does not carry the exception's own words to the server's log.
        for message in answer.fail(failure):
            with suppress(OSError):
                await send(message)
