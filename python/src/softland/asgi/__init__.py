"""Makes safe all that an ASGI app sends: responses, streams and WebSocket frames."""

from ._middleware import ErrorMiddleware

__all__ = ["ErrorMiddleware"]
