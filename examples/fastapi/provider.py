"""Stands in for OpenAI and Anthropic. A message that names one of its faults gets that fault, and any other an echo."""

import json
from collections.abc import Iterator

from fastapi import FastAPI, Request, Response
from fastapi.responses import JSONResponse, StreamingResponse

# A status, OpenAI's code, Anthropic's type, and words that may quote the key, as real providers' do.
FAULTS = {
    "rate limit": (429, "rate_limit_exceeded", "rate_limit_error", "Rate limit reached for requests with {key}."),
    "bad key": (401, "invalid_api_key", "authentication_error", "Incorrect API key provided: {key}."),
    "too long": (400, "context_length_exceeded", "invalid_request_error", "prompt is too long: 250000 tokens > 200000"),
    "overloaded": (529, "server_overloaded", "overloaded_error", "Overloaded at 10.0.3.17 for {key}"),
}
# This one comes in the middle of a stream.
BREAK = "break off"

provider = FastAPI()


def event(data: dict[str, object]) -> str:
    name = f"event: {data['type']}\n" if "type" in data else ""
    return f"{name}data: {json.dumps(data)}\n\n"


def key_of(request: Request) -> str:
    return request.headers.get("x-api-key") or request.headers["authorization"].removeprefix("Bearer ")


def refusal(status: int, body: dict[str, object]) -> Response:
    return JSONResponse(body, status, {"retry-after": "2"} if status == 429 else {})


@provider.post("/v1/chat/completions")
async def openai(request: Request) -> Response:
    call, key = await request.json(), key_of(request)
    message = call["messages"][-1]["content"]

    def error(fault: str) -> dict[str, object]:
        _, code, _, words = FAULTS[fault]
        return {"error": {"message": words.format(key=key), "code": code}}

    def chunks() -> Iterator[str]:
        for word in ["You ", "said: ", message]:
            chunk = {"object": "chat.completion.chunk", "choices": [{"index": 0, "delta": {"content": word}}]}
            yield event(error("overloaded") if word == BREAK else chunk)
        yield "data: [DONE]\n\n"

    if message in FAULTS:
        return refusal(FAULTS[message][0], error(message))
    if call.get("stream"):
        return StreamingResponse(chunks(), media_type="text/event-stream")
    return JSONResponse(
        {"choices": [{"index": 0, "message": {"role": "assistant", "content": f"You said: {message}"}}]}
    )


@provider.post("/v1/messages")
async def anthropic(request: Request) -> Response:
    message, key = (await request.json())["messages"][-1]["content"], key_of(request)

    def error(fault: str) -> dict[str, object]:
        _, _, error_type, words = FAULTS[fault]
        return {"type": "error", "error": {"type": error_type, "message": words.format(key=key)}}

    def events() -> Iterator[str]:
        for word in ["You ", "said: ", message]:
            delta = {"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": word}}
            yield event(error("overloaded") if word == BREAK else delta)
        yield event({"type": "message_stop"})

    if message in FAULTS:
        return refusal(FAULTS[message][0], error(message))
    return StreamingResponse(events(), media_type="text/event-stream")
