import asyncio
import gzip
import json
import queue
import subprocess
import sys
import threading
import zlib
from urllib.parse import quote

import httpx
import openai
import pytest
from conftest import ROOT, client_of, socket_url
from fastapi import BackgroundTasks, FastAPI, HTTPException, Request, Response, WebSocket
from fastapi.middleware.cors import CORSMiddleware
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.responses import FileResponse, JSONResponse, RedirectResponse, StreamingResponse
from starlette.middleware.base import BaseHTTPMiddleware
from websockets.exceptions import ConnectionClosedError, InvalidStatus
from websockets.sync.client import connect

import softland
from softland.asgi import ErrorMiddleware

SECRET = "open/" + "sesame"
ORIGIN = "https://app.example"
SSE = "text/event-stream"
ERROR_EVENT = {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded at 10.0.3.17"}}
PROVIDERS_401 = {"error": {"message": "Incorrect API key provided", "code": "invalid_api_key", "param": None}}


def app_with(handler, **options):
    app = FastAPI()
    app.add_middleware(ErrorMiddleware, secrets=[SECRET], **options)
    app.api_route("/", methods=["GET", "POST", "HEAD"])(handler)
    return app


def answer_of(handler, method="GET", *, request=None, **options):
    with client_of(app_with(handler, **options)) as client:
        return client.request(method, "/", **(request or {}))


def raising(error):
    async def handler():
        raise error

    return handler


def streaming(*chunks, media_type=SSE, **more):
    async def body():
        for chunk in chunks:
            if isinstance(chunk, BaseException):
                raise chunk
            yield chunk

    return lambda: StreamingResponse(body(), media_type=media_type, **more)


def messages_of(app, send=None, **scope):
    """What `app` sends to a server that is not uvicorn."""
    sent = []

    async def collect(message):
        sent.append(message)

    scope = {"type": "http", "method": "GET", "path": "/", "query_string": b"", "headers": [], **scope}
    asyncio.run(app({"asgi": {"spec_version": "2.4"}, **scope}, asyncio.Event().wait, send or collect))
    return sent


# Successes


def test_a_success_passes_with_its_length_and_cookies():
    def handler():
        response = JSONResponse({"errors": [{"message": "Line 3 has no name"}]}, headers={"server": "mine"})
        response.set_cookie("a", "1")
        response.set_cookie("b", "2")
        return response

    response = answer_of(handler)
    assert response.content == handler().body
    assert response.headers["content-length"] == answer_of(handler, "HEAD").headers["content-length"] == "45"
    assert dict(response.cookies) == {"a": "1", "b": "2"}


def test_a_changed_body_gets_its_new_length():
    response = answer_of(lambda: {"text": SECRET, "step": {"error": "password=tulip"}})
    assert response.json() == {"text": "[secret]", "step": {"error": "password=[secret]"}}
    assert response.headers["content-length"] == str(len(response.content))


def test_files_and_ranges_pass_but_for_named_secrets(tmp_path):
    file = tmp_path / "run.json"
    file.write_text(json.dumps({"error": "password=tulip", "key": SECRET, "more": "x" * 200_000}))
    expected = file.read_bytes().replace(SECRET.encode(), b"*" * len(SECRET))
    whole = answer_of(lambda: FileResponse(file))
    assert (whole.content, whole.headers["content-length"]) == (expected, str(len(expected)))
    part = answer_of(lambda: FileResponse(file), request={"headers": {"range": "bytes=2-59"}})
    assert (part.status_code, part.content) == (206, expected[2:60])


def test_a_server_sends_a_file_by_itself_only_if_no_secret_is_named(tmp_path):
    (file := tmp_path / "key.txt").write_text(SECRET)
    extensions = {"http.response.pathsend": {}}
    _, unread = messages_of(ErrorMiddleware(FileResponse(file)), extensions=extensions)
    assert unread["type"] == "http.response.pathsend"
    _, read = messages_of(ErrorMiddleware(FileResponse(file), secrets=[SECRET]), extensions=extensions)
    assert read["body"] == b"*" * len(SECRET)


def test_named_secrets_leave_in_no_header_and_across_no_chunks():
    redirect = answer_of(lambda: RedirectResponse(f"/next?key={quote(SECRET, safe='')}"))
    assert redirect.headers["location"] == "/next?key=[secret]"
    assert answer_of(streaming(*f"a {SECRET} b", media_type="text/plain")).text == "a [secret] b"


def test_upstreams_headers_go_when_the_app_copies_them():
    copied = {"date": "Thu, 01 Jan 2026 00:00:00 GMT", "server": "edge", "openai-organization": "acme"}
    assert "openai-organization" not in answer_of(streaming("data: {}\n\n", headers=copied)).headers
    assert "openai-organization" in answer_of(streaming("data: {}\n\n", headers=copied), upstream="app").headers


# Error responses


def test_the_apps_own_4xx_passes_unlogged(log):
    headers = {"www-authenticate": "Bearer", "set-cookie": "session=; Max-Age=0"}
    response = answer_of(raising(HTTPException(401, "Sign in as ana@example.com", headers)))
    assert (response.status_code, response.json()) == (401, {"detail": "Sign in as ana@example.com"})
    assert headers.items() <= dict(response.headers).items()

    def validated(count: int):
        pass

    assert answer_of(validated).json()["detail"][0]["loc"] == ["query", "count"]
    assert log.entries == []


@pytest.mark.parametrize("padding", [0, 50_000])
def test_credentials_in_the_apps_own_4xx_are_hidden(padding):
    body = json.dumps({"more": "x" * padding, "detail": "No access with password=tulip"})
    response = answer_of(
        streaming(body[:9], body[9:20_000], body[20_000:], status_code=403, media_type="application/json")
    )
    assert (response.status_code, response.text) == (403, body.replace("tulip", "[secret]"))


@pytest.mark.parametrize(
    "handler",
    [lambda: JSONResponse(PROVIDERS_401, 401), raising(HTTPException(401, f"Error code: 401 - {PROVIDERS_401}"))],
)
def test_a_copy_of_a_providers_401_signs_nobody_out(handler):
    response = answer_of(handler)
    assert (response.status_code, response.json()["kind"]) == (502, "provider_auth")


@pytest.mark.parametrize("is_copy", [True, False])
def test_a_4xx_that_repeats_an_sdks_error_is_the_providers(provider_url, is_copy, log):
    def handler():
        client = openai.OpenAI(base_url=f"{provider_url}/v1", api_key="tulip", max_retries=0)
        try:
            client.chat.completions.create(model="m", messages=[{"role": "user", "content": "rate limit"}])
        except openai.APIStatusError as error:
            raise HTTPException(error.status_code, str(error) if is_copy else "Give us a minute") from error

    response = answer_of(handler)
    assert response.status_code == 429 and "tulip" not in response.text
    assert response.json()["detail"].endswith("in 2 seconds." if is_copy else "Give us a minute")
    assert len(log.entries) == is_copy


def test_the_apps_own_5xx_is_a_problem_with_its_headers(log):
    response = answer_of(lambda: Response("db at 10.0.3.17 is down", 503, {"retry-after": "30", "set-cookie": "a=1"}))
    assert (response.status_code, response.json()["retryAfterMs"], response.cookies["a"]) == (503, 30_000, "1")
    assert "10.0.3.17" not in response.text and response.json()["reference"] in log.first()


def test_a_5xx_that_was_raised_on_purpose_keeps_its_sentence():
    response = answer_of(raising(HTTPException(503, "We are back at noon.", {"retry-after": "30"})))
    assert (response.status_code, response.json()["detail"]) == (503, "We are back at noon.")
    assert response.headers["retry-after"] == "30"


@pytest.mark.parametrize("status", [500, 502])
def test_a_5xx_that_quotes_an_exception_does_not(status, log):
    def handler():
        try:
            raise LookupError("no row in team_members")
        except LookupError as error:
            raise HTTPException(status, f"Failed: {error}") from error

    response = answer_of(handler)
    assert response.status_code == status and "team_members" not in response.text
    assert "LookupError: no row in team_members" in log.first()


def test_only_the_requests_own_broken_json_is_a_400():
    async def reads(request: Request):
        await request.json()
        json.loads("{")

    assert answer_of(reads, "POST", request={"content": "{'a'"}).status_code == 400
    assert answer_of(reads, "POST", request={"content": "{}"}).status_code >= 500


def test_an_exception_after_the_answer_is_logged(log):
    def handler(tasks: BackgroundTasks):
        tasks.add_task(raising(RuntimeError(SECRET)))

    assert answer_of(handler).status_code == 200
    assert [entry.endswith("RuntimeError: [secret]") for entry in log.entries] == [True]


def test_if_the_engine_fails_nothing_leaves_unchecked(monkeypatch, log):
    class Panicking:
        def __getattr__(self, _):
            raise RuntimeError("softland's engine failed")

    monkeypatch.setattr(softland._server, "engine_of", lambda _: Panicking())
    for handler in [lambda: SECRET, raising(HTTPException(403, SECRET)), raising(RuntimeError(SECRET))]:
        response = answer_of(handler)
        assert (response.status_code, response.json()["kind"]) == (500, "unknown")
        assert response.json()["reference"] in log.entries[-1] and SECRET not in response.text + log.entries[-1]


# The place in the stack


@pytest.mark.parametrize("place", ["inside", "outside", "around the app"])
def test_errors_keep_cors_headers_wherever_the_middleware_is(place, log):
    app = FastAPI(debug=True)
    app.get("/")(raising(TimeoutError(SECRET)))
    for middleware in {"inside": "ec", "outside": "ce", "around the app": "c"}[place]:
        if middleware == "c":
            app.add_middleware(CORSMiddleware, allow_origins=[ORIGIN])
        else:
            app.add_middleware(ErrorMiddleware, secrets=[SECRET])
    with client_of(ErrorMiddleware(app, secrets=[SECRET]) if place == "around the app" else app) as client:
        allowed, other = (client.get("/", headers={"origin": it}) for it in (ORIGIN, "https://other.example"))
    assert (allowed.status_code, allowed.headers.get_list("access-control-allow-origin")) == (504, [ORIGIN])
    assert "access-control-allow-origin" not in other.headers
    assert len(log.entries) == 2 and SECRET not in str(log.entries)


@pytest.mark.parametrize("inner", ["gzip", "function", "itself"])
def test_other_middleware_may_be_inside(inner, log):
    app = FastAPI()
    app.get("/ok")(lambda: {"text": SECRET})
    app.get("/own")(raising(HTTPException(403, "password=tulip")))
    app.get("/bug")(raising(TimeoutError()))
    app.get("/events")(streaming(f"data: {json.dumps(ERROR_EVENT)}\n\n"))
    match inner:
        case "gzip":
            app.add_middleware(GZipMiddleware, minimum_size=1)
        case "function":
            app.add_middleware(BaseHTTPMiddleware, dispatch=lambda request, call_next: call_next(request))
        case "itself":
            app.add_middleware(ErrorMiddleware)
    app.add_middleware(ErrorMiddleware, secrets=[SECRET])
    with client_of(app) as client:
        ok, own, bug, events = map(client.get, ["/ok", "/own", "/bug", "/events"])
    assert ok.json()["text"] in ("[secret]", "*" * len(SECRET)) and "content-length" in ok.headers
    assert ok.headers.get("content-encoding") == ("gzip" if inner == "gzip" else None)
    assert (own.status_code, own.json()) == (403, {"detail": "password=[secret]"})
    assert (bug.status_code, bug.json()["kind"]) == (504, "timeout")
    assert "[softland:unavailable]" in events.text
    assert len(log.entries) == 2


def test_what_an_outer_layer_raises_goes_back_to_it():
    async def reads(request: Request):
        await request.body()

    app = FastAPI(max_body_size=10)
    app.add_middleware(ErrorMiddleware)
    app.post("/")(reads)
    with client_of(app) as client:
        assert client.post("/", content=iter([b"x" * 8] * 2)).status_code == 413
        assert client.post("/", content=b"x" * 16).status_code == 413


def test_a_server_that_runs_in_an_except_block_blames_nothing_on_that():
    try:
        raise TimeoutError
    except TimeoutError:
        start, _ = messages_of(ErrorMiddleware(Response(status_code=500)))
    assert start["status"] == 500


# Streams


@pytest.mark.parametrize(("media_type", "framing"), [(SSE, "data: {}\n\n"), ("application/x-ndjson", "{}\n")])
def test_an_error_event_is_rewritten(media_type, framing, log):
    first, error = framing.format('{"text": "Hi"}'), framing.format(json.dumps(ERROR_EVENT))
    text = answer_of(streaming(first, error[:20], error[20:], media_type=media_type)).text
    assert text.startswith(first) and "10.0.3.17" not in text
    assert softland.explain(text.removeprefix(first)).request_id in log.first()


@pytest.mark.parametrize("is_compressed", [False, True])
def test_headers_and_each_event_leave_at_once(is_compressed):
    turns, encoder = queue.Queue(), zlib.compressobj(wbits=31)

    def events():
        while event := turns.get(timeout=30):
            yield encoder.compress(event) + encoder.flush(zlib.Z_SYNC_FLUSH) if is_compressed else event

    headers = {"content-encoding": "gzip"} if is_compressed else {}
    app = app_with(lambda: StreamingResponse(events(), media_type=SSE, headers=headers))
    with client_of(app) as client, client.stream("GET", "/") as response:
        chunks = response.iter_bytes()
        for event in [b"data: 1\n\n", b"data: 2\n\n"]:
            turns.put(event)
            assert next(chunks) == event
        turns.put(None)


def test_gzip_of_several_members_loses_nothing():
    members = gzip.compress(b"a" * 600_000) + gzip.compress(SECRET.encode())
    handler = streaming(members[:500], members[500:], media_type="text/plain", headers={"content-encoding": "gzip"})
    assert answer_of(handler).text == "a" * 600_000 + "[secret]"


@pytest.mark.parametrize(
    ("first", "request_body", "expected"),
    [
        ({"type": "RUN_STARTED"}, None, {"type": "RUN_ERROR"}),
        ({"type": "text-start", "id": "0"}, None, {"type": "error"}),
        (None, {"jsonrpc": "2.0", "id": 7, "method": "tools/call"}, {"jsonrpc": "2.0", "id": 7}),
    ],
)
def test_an_exception_ends_a_stream_in_its_protocol(first, request_body, expected, log):
    async def handler(request: Request):
        await request.body()
        return streaming(f"data: {json.dumps(first)}\n\n" if first else ": wait\n\n", TimeoutError(SECRET))()

    text = answer_of(handler, "POST", request={"json": request_body}).text
    assert expected.items() <= json.loads(text.rpartition("data: ")[2]).items()
    assert "[softland:timeout]" in text and len(log.entries) == 1


def test_trailers_lose_named_secrets():
    async def app(scope, receive, send):
        await send({"type": "http.response.start", "status": 200, "trailers": True})
        await send({"type": "http.response.body"})
        await send({"type": "http.response.trailers", "headers": [(b"x-key", SECRET.encode())]})

    assert messages_of(ErrorMiddleware(app, secrets=[SECRET]))[-1]["headers"] == [(b"x-key", b"[secret]")]


def test_the_apps_401_in_a_stream_is_its_own():
    assert "[softland:session_expired]" in answer_of(streaming(": wait\n\n", HTTPException(401))).text


@pytest.mark.parametrize("media_type", ["text/plain", "application/pdf"])
def test_a_body_with_no_place_for_an_error_breaks_off(media_type, log):
    with pytest.raises(httpx.RemoteProtocolError):
        answer_of(streaming("Hello", RuntimeError(SECRET), media_type=media_type))
    ours, uvicorns = log.entries
    assert ours.split()[1] in uvicorns and SECRET not in ours + uvicorns


def test_a_client_that_leaves_is_no_fault(log):
    ended, errors = threading.Event(), []

    async def endless():
        try:
            while True:
                yield "data: {}\n\n"
                await asyncio.sleep(0.01)
        finally:
            ended.set()

    app = app_with(lambda: StreamingResponse(endless(), media_type=SSE), on_error=lambda error, _: errors.append(error))
    with client_of(app) as client:
        with client.stream("GET", "/") as response:
            next(response.iter_bytes())
        assert ended.wait(30)
    assert log.entries == errors == []


def test_a_server_that_raises_on_a_disconnect_is_told_from_the_apps_own_oserror(log):
    async def closed(message):
        if message["type"] == "http.response.body":
            raise BrokenPipeError

    messages_of(ErrorMiddleware(streaming("Hello", media_type="text/plain")()), closed)
    assert log.entries == []
    *_, last = messages_of(ErrorMiddleware(streaming(": wait\n\n", TimeoutError())()))
    assert b"[softland:timeout]" in last["body"] and len(log.entries) == 1


def test_a_cancelled_task_stays_cancelled(log):
    with pytest.raises(asyncio.CancelledError):
        messages_of(app_with(raising(asyncio.CancelledError())))
    assert log.entries == []


def test_100_mb_stream_in_constant_memory():
    growths = json.loads(subprocess.check_output([sys.executable, ROOT / "bench/python_memory.py"]))
    assert len(growths) == 3 and max(growths.values()) < 20, growths


# Sockets


def socket_app(act):
    app = FastAPI()
    app.add_middleware(ErrorMiddleware, secrets=[SECRET])

    @app.websocket("/")
    async def handler(socket: WebSocket):
        await act(socket)

    return app


def frames_of(act):
    async def accept(socket):
        await socket.accept()
        await act(socket)

    frames = []
    with (
        client_of(socket_app(accept)) as client,
        connect(socket_url(client, "/")) as socket,
        pytest.raises(ConnectionClosedError) as closed,
    ):
        frames.extend(socket)
    return frames, (closed.value.rcvd.code, closed.value.rcvd.reason)


def test_frames_are_rewritten_and_the_apps_own_close_stays(log):
    async def act(socket):
        await socket.send_text("Grüße")
        await socket.send_json(ERROR_EVENT)
        await socket.send_bytes(b"\xff" + SECRET.encode())
        await socket.close(4401, "Sign in again, token=tulip")

    (text, error, binary), close = frames_of(act)
    assert (text, binary) == ("Grüße", b"\xff" + b"*" * len(SECRET))
    assert "10.0.3.17" not in error and softland.explain(error).request_id in log.first()
    assert close == (4401, "Sign in again, token=[secret]")


def test_a_close_over_an_internal_error_loses_its_words(log):
    _, (code, reason) = frames_of(lambda socket: socket.close(1011, "no row in team_members"))
    assert code == 1011 and "team_members" not in reason and "team_members" in log.first()


@pytest.mark.parametrize(("error", "status"), [(TimeoutError(), 504), (HTTPException(403), 403)])
def test_a_handshake_that_fails_is_answered_as_a_request_is(error, status):
    with client_of(socket_app(lambda _: raising(error)())) as client, pytest.raises(InvalidStatus) as refused:
        connect(socket_url(client, "/"))
    assert refused.value.response.status_code == status


# Options


@pytest.mark.parametrize("is_async", [False, True])
def test_on_error_gets_the_exception_in_place_of_the_log(is_async, log):
    error, calls = RuntimeError("boom"), queue.Queue()

    async def async_hook(*call):
        await asyncio.sleep(0)
        calls.put(call)

    hook = async_hook if is_async else lambda *call: calls.put(call)
    with client_of(app_with(raising(error), on_error=hook)) as client:
        reference = client.get("/").json()["reference"]
        got, info = calls.get(timeout=30)
    assert (got, info.reference, info.notice.details, info.request["path"]) == (error, reference, "boom", "/")
    softland.error_text(error, on_error=hook)
    assert calls.get_nowait()[0] is error and log.entries == []


def test_hooks_that_raise_are_logged_and_change_no_answer(log):
    def broken(*_):
        raise RuntimeError(SECRET)

    response = answer_of(lambda: Response(status_code=503), on_error=broken, headers=broken, pass_through=broken)
    assert response.json()["kind"] == "unavailable"
    assert len(log.entries) == 3 and SECRET not in str(log.entries)


def test_pass_through_and_headers():
    options = {"pass_through": lambda start, scope: start["status"] == 503, "headers": {"X-Team": "a", "bad": "a\nb"}}
    assert answer_of(lambda: JSONResponse({"db": SECRET}, 503), **options).json() == {"db": "*" * len(SECRET)}
    for error in [HTTPException(404), RuntimeError()]:
        assert answer_of(raising(error), **options).headers["x-team"] == "a"
