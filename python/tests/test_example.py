"""examples/fastapi under uvicorn, with the real clients of OpenAI and Anthropic and a real LangGraph graph."""

import json
import secrets

import pytest
from app import create_app
from conftest import client_of, socket_url
from websockets.exceptions import ConnectionClosedError
from websockets.sync.client import connect

import softland

KEY = secrets.token_hex(8)


@pytest.fixture(scope="module")
def client(provider_url):
    with client_of(create_app(provider_url, KEY)) as client:
        yield client


def test_answers_pass(client, log):
    assert client.post("/chat", json={"message": "Hi"}).json() == {"text": "You said: Hi"}
    assert client.post("/claude", json={"message": "Hi"}).text.splitlines()[-2] == '{"text": "Hi"}'
    assert '{"think": {"answer": "You said: Hi"}}' in client.post("/agent", json={"message": "Hi"}).text
    assert log.entries == []


@pytest.mark.parametrize("path", ["/chat", "/claude"])
@pytest.mark.parametrize(
    ("message", "status", "kind"),
    [
        ("rate limit", 429, "rate_limit"),
        ("bad key", 502, "provider_auth"),
        ("too long", 400, "context_length"),
        ("overloaded", 503, "unavailable"),
    ],
)
def test_a_providers_refusal_is_a_problem_and_is_logged_once(client, log, path, message, status, kind):
    response = client.post(path, json={"message": message})
    problem = response.json()
    assert (response.status_code, problem["kind"]) == (status, kind)
    assert response.headers["content-type"] == "application/problem+json"
    [entry] = log.entries
    assert problem["reference"] in entry and "examples/fastapi/app.py" in entry
    assert KEY not in response.text + str(response.headers) + entry


def test_a_wait_reaches_the_client(client):
    response = client.post("/chat", json={"message": "rate limit"})
    assert response.headers["retry-after"] == "2"
    assert response.json()["detail"].endswith("Try again in 2 seconds.")


@pytest.mark.parametrize(("wishes", "tag"), [("de-AT,en;q=0.5", "de"), ("de;q=0.4, JA", "ja"), ("en,de", "en")])
def test_the_request_chooses_the_language(client, wishes, tag):
    response = client.post("/chat", json={"message": "rate limit"}, headers={"accept-language": wishes})
    assert response.headers["content-language"] == tag
    assert response.json()["title"] == softland.explain({"status": 429}, locale=tag).title


def test_the_apps_own_error_has_its_words_and_is_not_logged(client, log):
    response = client.post("/invite")
    assert (response.status_code, response.json()["detail"]) == (402, "All 5 seats are taken.")
    assert "workspace" not in response.text and log.entries == []


@pytest.mark.parametrize(("message", "kind"), [("break off", "unavailable"), ("rate limit", "rate_limit")])
def test_a_graph_that_fails_ends_with_an_error_event(client, log, message, kind):
    text = client.post("/agent", json={"message": message}).text
    last = text.strip().split("\n\n")[-1]
    notice = softland.explain(last + "\n\n")
    assert notice.kind == kind
    assert last.startswith("event: error\n")
    assert [notice.request_id in entry for entry in log.entries] == [True]
    assert KEY not in text + log.entries[0] and "10.0.3.17" not in text


def test_ndjson_that_breaks_off_ends_with_an_error_line(client):
    *answer, last = client.post("/claude", json={"message": "break off"}).text.splitlines()
    assert [json.loads(line)["text"] for line in answer] == ["You ", "said: "]
    assert softland.explain(json.loads(last)).kind == "unavailable"


def test_a_socket_closes_with_the_verdict(client, log):
    with connect(socket_url(client, "/socket")) as socket:
        socket.send("Hi")
        assert json.loads(socket.recv()) == {"text": "You said: Hi"}
        socket.send("rate limit")
        with pytest.raises(ConnectionClosedError) as closed:
            socket.recv()
    close = closed.value.rcvd
    assert (close.code, close.reason) == (1011, "Too many requests [softland:rate_limit:2000]")
    assert len(log.entries) == 1


def test_a_socket_that_its_client_closes_is_no_fault(provider_url, log):
    with client_of(create_app(provider_url, KEY)) as client, connect(socket_url(client, "/socket")) as socket:
        socket.send("Hi")
        socket.recv()
    assert log.entries == []
