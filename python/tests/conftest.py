import logging
import os
import socket
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest
import uvicorn

ROOT = Path(__file__).parents[2]
sys.path.append(str(ROOT / "examples/fastapi"))

# Also when pytest is run without `npm test`.
os.environ.update(LANGSMITH_TRACING="false", LANGSMITH_TRACING_V2="false", OTEL_SDK_DISABLED="true")
os.environ.update(no_proxy="127.0.0.1")


@contextmanager
def served(app):
    """The address of `app` under uvicorn."""
    listener = socket.create_server(("127.0.0.1", 0))
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, lifespan="off", timeout_graceful_shutdown=5))
    thread = threading.Thread(target=server.run, args=([listener],))
    thread.start()
    try:
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
    finally:
        server.should_exit = True
        thread.join()


@contextmanager
def client_of(app):
    with served(app) as url, httpx.Client(base_url=url, timeout=30) as client:
        yield client


def socket_url(client, path):
    return str(client.base_url.join(path)).replace("http", "ws", 1)


@pytest.fixture(scope="session")
def provider_url():
    from provider import provider

    with served(provider) as url:
        yield url


class Log(logging.Handler):
    """All that any logger warns of, as a handler without softland's filter prints it."""

    def __init__(self):
        super().__init__(logging.WARNING)
        self.entries = []
        self._arrived = threading.Event()

    def emit(self, record):
        self.entries.append(self.format(record))
        self._arrived.set()

    def first(self):
        assert self._arrived.wait(30)
        return self.entries[0]


@pytest.fixture
def log():
    handler = Log()
    logging.root.addHandler(handler)
    yield handler
    logging.root.removeHandler(handler)
