"""One FastAPI app under uvicorn, for python.js: with the middleware if an argument says so. Prints its port."""

import json
import secrets
import socket
import sys
import time

import uvicorn
from fastapi import FastAPI
from fastapi.responses import StreamingResponse

from softland.asgi import ErrorMiddleware

app = FastAPI()
if "softland" in sys.argv:
    app.add_middleware(ErrorMiddleware, secrets=[f"sk-{secrets.token_hex(24)}"], on_error=lambda *_: None)


@app.get("/success")
async def success():
    return {"answer": "Hello"}


@app.get("/events")
async def events():
    async def chunks():
        for _ in range(1000):
            choice = {"index": 0, "delta": {"content": " word"}, "finish_reason": None}
            chunk = {"id": "chatcmpl-1", "object": "chat.completion.chunk", "created": 1, "model": "model"}
            yield f"data: {json.dumps({**chunk, 'choices': [choice]})}\n\n"
        yield "data: [DONE]\n\n"

    return StreamingResponse(chunks(), media_type="text/event-stream")


@app.get("/error")
async def error():
    raise RuntimeError("Rate limit reached. Try again in 2s.")


@app.get("/cpu")
async def cpu():
    return time.process_time()


listener = socket.create_server(("127.0.0.1", 0))
listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
print(listener.getsockname()[1], flush=True)
uvicorn.Server(uvicorn.Config(app, log_level="critical", timeout_keep_alive=600)).run([listener])
