"""Django, Flask and Socket.IO."""

import json

import django.conf
import flask
import httpx
import pytest
import socketio
from conftest import client_of, socket_url
from django.core.asgi import get_asgi_application
from django.http import HttpResponse, StreamingHttpResponse
from django.urls import path
from websockets.sync.client import connect

import softland
from softland.asgi import ErrorMiddleware

SECRET = "open-" + "sesame"


def failing_view(request):
    raise RuntimeError(f"request timed out with {SECRET}")


async def streaming_view(request):
    async def events():
        yield "data: {}\n\n"
        raise TimeoutError("timed out")

    return StreamingHttpResponse(events(), content_type="text/event-stream")


def refusing_view(request):
    response = HttpResponse("Only the owner may", status=403)
    response.set_cookie("seen", "1")
    return response


urlpatterns = [path("fail", failing_view), path("stream", streaming_view), path("refuse", refusing_view)]


def test_django(log):
    django.conf.settings.configure(ROOT_URLCONF=__name__, DEBUG=True, SECRET_KEY="test", LOGGING_CONFIG=None)
    with client_of(ErrorMiddleware(get_asgi_application(), secrets=[SECRET])) as client:
        failed, streamed, refused = client.get("/fail"), client.get("/stream"), client.get("/refuse")
    assert (failed.status_code, failed.json()["kind"]) == (504, "timeout")
    [entry] = [it for it in log.entries if failed.json()["reference"] in it]
    assert "in failing_view" in entry and SECRET not in entry
    assert softland.explain(streamed.text).kind == "timeout"
    assert (refused.status_code, refused.text, refused.cookies["seen"]) == (403, "Only the owner may", "1")


@pytest.fixture
def flask_client():
    app = flask.Flask(__name__)

    @app.errorhandler(Exception)
    def answer(error):
        return softland.to_problem(error, request=flask.request, locales=["de"])

    app.add_url_rule("/fail", "fail", lambda: failing_view(None))
    app.add_url_rule("/own", "own", lambda: flask.abort(403, "Only the owner can delete this project"))
    return httpx.Client(transport=httpx.WSGITransport(app), base_url="http://127.0.0.1")


def test_flask_answers_with_a_problem(flask_client, log):
    response = flask_client.get("/fail", headers={"accept-language": "de"})
    assert (response.status_code, response.json()["kind"]) == (504, "timeout")
    assert (response.headers["content-type"], response.headers["content-language"]) == (
        "application/problem+json",
        "de",
    )
    assert [response.json()["reference"] in entry for entry in log.entries] == [True]


def test_flasks_own_errors_keep_their_status_headers_and_sentence(flask_client, log):
    own, wrong_method = flask_client.get("/own"), flask_client.post("/own")
    assert (own.status_code, own.json()["detail"]) == (403, "Only the owner can delete this project")
    assert wrong_method.status_code == 405 and "GET" in wrong_method.headers["allow"]
    assert flask_client.get("/missing").json()["kind"] == "not_found"
    assert log.entries == []


def test_socket_io_carries_the_error_text_through_the_middleware(log):
    server = socketio.AsyncServer(async_mode="asgi")

    @server.event
    async def ask(sid):
        try:
            raise RuntimeError("Rate limit reached. Try again in 2s.")
        except Exception as error:
            await server.emit("error", softland.error_text(error), to=sid)

    with (
        client_of(ErrorMiddleware(socketio.ASGIApp(server))) as client,
        connect(socket_url(client, "/socket.io/?EIO=4&transport=websocket")) as socket,
    ):
        socket.recv()
        socket.send("40")
        socket.recv()
        socket.send('42["ask"]')
        name, text = json.loads(socket.recv().removeprefix("42"))
        socket.send("1")
    notice = softland.explain(text)
    assert (name, notice.kind, notice.retry_after_ms) == ("error", "rate_limit", 2000)
    assert [notice.request_id in entry for entry in log.entries] == [True]
