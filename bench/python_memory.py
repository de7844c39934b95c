"""Prints, as JSON, by how many MB the process has grown after 100 MB of each sort of body."""

import asyncio
import json
import resource
import sys

from softland.asgi import ErrorMiddleware

TOTAL_BYTES = 100_000_000
WORDS = b"word " * 200
BODIES = {
    "Events": (b"text/event-stream", b"", b'data: {"text": "%b"}\n\n' % WORDS * 64),
    "One JSON document": (b"application/json", b'{"rows": [', b'{"text": "%b"},' % WORDS * 64),
    "One endless line": (b"application/x-ndjson", b'{"text": "', WORDS * 64),
}


def peak_mb() -> float:
    # Linux carries `ru_maxrss` over from the parent process.
    if sys.platform == "linux":
        with open("/proc/self/status") as status:
            return next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) / 1e3
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


async def stream(content_type: bytes, opening: bytes, chunk: bytes) -> None:
    received = 0

    async def app(scope, receive, send):
        await send({"type": "http.response.start", "status": 200, "headers": [(b"content-type", content_type)]})
        for part in [opening, *[chunk] * (TOTAL_BYTES // len(chunk) + 1)]:
            await send({"type": "http.response.body", "body": part, "more_body": True})
        await send({"type": "http.response.body"})

    async def count(message):
        nonlocal received
        received += len(message.get("body", b""))

    await ErrorMiddleware(app, secrets=["open sesame"])({"type": "http", "headers": []}, None, count)
    assert received >= TOTAL_BYTES


before, growths = peak_mb(), {}
for name, body in BODIES.items():
    asyncio.run(stream(*body))
    growths[name] = peak_mb() - before
print(json.dumps(growths))
