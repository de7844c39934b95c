"""A chat back end with no error handling of its own. `serve.py` starts it."""

import json
from collections.abc import AsyncIterator
from pathlib import Path
from typing import TypedDict

from anthropic import AsyncAnthropic
from fastapi import FastAPI, WebSocket
from fastapi.responses import StreamingResponse
from fastapi.sse import EventSourceResponse, ServerSentEvent
from langgraph.graph import START, StateGraph
from langgraph.types import StreamWriter
from openai import AsyncOpenAI
from pydantic import BaseModel

from softland.asgi import ErrorMiddleware

CODES = json.loads(Path(__file__).with_name("codes.json").read_text(encoding="utf-8"))


class Question(BaseModel):
    message: str


class State(TypedDict, total=False):
    message: str
    answer: str


class SeatLimit(Exception):
    code = "SEAT_LIMIT"

    def __init__(self, workspace: int, seats: int) -> None:
        super().__init__(f"workspace {workspace} is full")
        self.params = {"seats": seats}


def create_app(provider_url: str, key: str) -> FastAPI:
    openai = AsyncOpenAI(base_url=f"{provider_url}/v1", api_key=key, max_retries=0)
    anthropic = AsyncAnthropic(base_url=provider_url, api_key=key, max_retries=0)

    app = FastAPI()
    app.add_middleware(ErrorMiddleware, secrets=[key], codes=CODES, locales=["de", "ja"])

    async def ask_openai(message: str) -> str:
        completion = await openai.chat.completions.create(model="gpt", messages=[{"role": "user", "content": message}])
        return completion.choices[0].message.content or ""

    async def think(state: State, writer: StreamWriter) -> State:
        answer = ""
        async for chunk in await openai.chat.completions.create(
            model="gpt", messages=[{"role": "user", "content": state["message"]}], stream=True
        ):
            text = chunk.choices[0].delta.content or ""
            writer({"text": text})
            answer += text
        return {"answer": answer}

    graph = StateGraph(State).add_node(think).add_edge(START, "think").compile()

    @app.post("/chat")
    async def chat(question: Question) -> dict[str, str]:
        return {"text": await ask_openai(question.message)}

    @app.post("/agent", response_class=EventSourceResponse)
    async def agent(question: Question) -> AsyncIterator[ServerSentEvent]:
        async for mode, data in graph.astream({"message": question.message}, stream_mode=["custom", "updates"]):
            yield ServerSentEvent(event=mode, data=data)
        # Without it, a client could not tell the end from a cut.
        yield ServerSentEvent(event="end", data={})

    @app.post("/claude")
    async def claude(question: Question) -> StreamingResponse:
        events = await anthropic.messages.create(
            model="claude", max_tokens=100, messages=[{"role": "user", "content": question.message}], stream=True
        )

        async def lines() -> AsyncIterator[str]:
            async for event in events:
                if event.type == "content_block_delta" and event.delta.type == "text_delta":
                    yield json.dumps({"text": event.delta.text}) + "\n"
            yield '{"type": "done"}\n'

        return StreamingResponse(lines(), media_type="application/x-ndjson")

    @app.post("/invite")
    async def invite() -> None:
        raise SeatLimit(workspace=7, seats=5)

    @app.websocket("/socket")
    async def socket(client: WebSocket) -> None:
        await client.accept()
        while True:
            await client.send_json({"text": await ask_openai(await client.receive_text())})

    return app
