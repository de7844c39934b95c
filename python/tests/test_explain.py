import asyncio
import dataclasses
import datetime
import http
import json
import secrets
import socket
import sqlite3
import sys
import threading
import types
import urllib.request

import anthropic
import httpx
import openai
import pydantic
import pytest
import requests
from anyio import create_task_group
from conftest import ROOT
from fastapi import HTTPException
from starlette.requests import ClientDisconnect
from starlette.websockets import WebSocketDisconnect

import softland
from softland import _explain, _locales, _server

KEY = secrets.token_hex(8)


def raised_by(act):
    with pytest.raises(BaseException) as caught:
        act()
    return caught.value


def chained(error, *, cause=None, context=None):
    error.__context__ = context
    if cause:
        error.__cause__ = cause
    return error


def call_through(library, url, message):
    messages = [{"role": "user", "content": message}]
    address, body, headers = f"{url}/v1/chat/completions", {"messages": messages}, {"authorization": KEY}
    match library:
        case "openai":
            client = openai.OpenAI(base_url=f"{url}/v1", api_key=KEY, max_retries=0)
            client.chat.completions.create(model="m", messages=messages)
        case "anthropic":
            client = anthropic.Anthropic(base_url=url, api_key=KEY, max_retries=0)
            client.messages.create(model="m", max_tokens=9, messages=messages)
        case "httpx":
            httpx.post(address, json=body, headers=headers).raise_for_status()
        case "requests":
            requests.post(address, json=body, headers=headers).raise_for_status()
        case "urllib":
            urllib.request.urlopen(urllib.request.Request(address, json.dumps(body).encode(), headers))


LIBRARIES = ["openai", "anthropic", "httpx", "requests", "urllib"]


@pytest.mark.parametrize("library", LIBRARIES)
def test_reads_the_status_and_headers_that_a_client_attaches(provider_url, library):
    notice = softland.explain(raised_by(lambda: call_through(library, provider_url, "rate limit")))
    assert (notice.kind, notice.status, notice.retryable, notice.retry_after_ms) == ("rate_limit", 429, True, 2000)
    assert softland.explain(raised_by(lambda: call_through(library, provider_url, "bad key"))).kind == "provider_auth"


# urllib leaves the body unread.
@pytest.mark.parametrize("library", LIBRARIES[:-1])
def test_reads_the_body(provider_url, library):
    notice = softland.explain(raised_by(lambda: call_through(library, provider_url, "too long")))
    assert (notice.kind, notice.details) == ("context_length", "prompt is too long: 250000 tokens > 200000")


@pytest.mark.parametrize("library", LIBRARIES)
def test_a_refused_connection_is_the_networks(library):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        error = raised_by(lambda: call_through(library, f"http://127.0.0.1:{deaf.getsockname()[1]}", "Hi"))
    assert softland.explain(error).kind == "network"
    assert softland.to_problem(error).status == 502


def test_timeouts_are_no_cancellations():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}"
        client = openai.AsyncOpenAI(base_url=url, api_key=KEY, max_retries=0, timeout=0.05)

        async def list_models():
            await client.models.list()

        errors = [
            raised_by(lambda: asyncio.run(asyncio.wait_for(asyncio.sleep(60), 0.01))),
            raised_by(lambda: asyncio.run(httpx.AsyncClient(timeout=0.05).get(url))),
            raised_by(lambda: asyncio.run(list_models())),
            raised_by(lambda: requests.get(url, timeout=0.05)),
        ]
    assert [softland.explain(error).kind for error in errors] == ["timeout"] * 4


def test_follows_causes_and_contexts_unless_suppressed():
    inner = Exception("You exceeded your current quota")
    assert softland.explain(chained(RuntimeError("failed"), cause=inner)).kind == "quota"
    outer = chained(RuntimeError("failed"), context=inner)
    assert softland.explain(outer).kind == "quota"
    outer.__cause__ = None
    assert softland.explain(outer).kind == "unknown"


@pytest.mark.parametrize("others", [[], [ValueError("boom")]])
def test_reads_a_group(provider_url, others):
    errors = [raised_by(lambda: call_through("httpx", provider_url, "bad key")), *others]

    async def fail(error):
        raise error

    async def gather():
        async with create_task_group() as tasks:
            for error in errors:
                tasks.start_soon(fail, error)

    group = raised_by(lambda: asyncio.run(gather()))
    assert len(group.exceptions) == len(errors)
    assert softland.explain(group).kind == softland.to_problem(group).body["kind"] == "provider_auth"


@pytest.mark.parametrize("error", [asyncio.CancelledError(), ClientDisconnect(), WebSocketDisconnect(1006)])
def test_a_cancel_or_a_disconnect_is_no_fault(error, log):
    notice = softland.explain(error)
    assert (notice.kind, notice.channel) == ("cancelled", "none")
    assert softland.error_text(error).endswith("[softland:cancelled]")
    assert log.entries == []


def test_the_servers_own_faults_never_blame_the_client(log):
    class Reply(pydantic.BaseModel):
        count: int

    errors = [
        raised_by(lambda: open(ROOT / "missing.txt")),  # noqa: SIM115
        PermissionError(13, "Permission denied"),
        OSError(122, "Disk quota exceeded"),
        raised_by(lambda: sqlite3.connect(":memory:").execute("select * from users")),
        raised_by(lambda: Reply(count="many")),
        raised_by(lambda: json.loads("<html>")),
        chained(KeyError("choices"), context=Exception("Rate limit reached")),
    ]
    assert [error for error in errors if softland.to_problem(error).status < 500] == []
    assert len(log.entries) == len(errors)


def test_codes_name_classes_and_codes():
    class SeatsTaken(Exception):
        pass

    codes = {"SeatsTaken": "quota", "FULL": {"kind": "quota", "message": "All {seats} are taken."}}
    assert softland.explain(SeatsTaken(), codes=codes).kind == "quota"
    raised = HTTPException(402, {"code": "FULL", "params": {"seats": 5}})
    assert softland.explain(raised, codes=codes).message == "All 5 are taken."


def test_scrub_reads_pythons_kinds_of_data():
    @dataclasses.dataclass
    class Login:
        password: str
        day: datetime.date

    class Settings(pydantic.BaseModel):
        api_key: str

    value = {
        "login": Login("tulip", datetime.date(2026, 1, 2)),
        "settings": Settings(api_key="tulip"),
        1: (b"x", {http.HTTPStatus.OK}, float("nan"), 2**70),
    }
    assert softland.scrub(value) == {
        "login": {"password": "[secret]", "day": "2026-01-02"},
        "settings": {"api_key": "[secret]"},
        "1": ["[binary]", [200], None, str(2**70)],
    }


def test_the_preset_for_logs_keeps_frames():
    error = raised_by(lambda: int("password=tulip"))
    assert "test_explain.py" in softland.scrub(error, preset="logs")["stack"]
    assert "test_explain.py" not in json.dumps(softland.scrub(error))


def test_options():
    text = "EMP-204817 has pin=tulip, open sesame, /srv/app/run.py and help@example.com"
    assert (
        softland.sanitize(
            text,
            patterns=[r"EMP-\d+"],
            keys=("pin",),
            secrets={"open sesame", None},
            disable=["paths"],
            allow=["help@example.com"],
        )
        == "[redacted] has pin=[secret], [secret], /srv/app/run.py and help@example.com"
    )
    kinds = types.MappingProxyType({"quota": {"title": "Leer"}})
    assert softland.explain("größe erschöpft", phrases={"größe erschöpft": "quota"}, kinds=kinds).title == "Leer"


def test_catalogues():
    files = {it.stem: json.loads(it.read_bytes()) for it in (ROOT / "locales").glob("*.json")}
    assert _locales.built_in() == files
    error = "Rate limit reached. Try again in 60s."
    assert softland.explain(error, locale="en_GB").message.endswith("in 1 minute.")
    for locale, tag in [("zh_cn.UTF-8", "zh-CN"), ("pt", "pt-BR"), (files["de"], "de")]:
        assert softland.explain(error, locale=locale).message == files[tag]["messages"]["rate_limit.message"]
    assert _locales.pick(files, "zh-TW, de;q=0, fr;q=0.2, es;q=x") == "fr"


@pytest.mark.parametrize(
    "options",
    [
        {"secret": ["tulip"]},
        {"secrets": "tulip"},
        {"secrets": [b"tulip"]},
        {"secrets": ["abc"]},
        {"patterns": ["(tulip"]},
        {"disable": ["tulip"]},
        {"details": "tulip"},
        {"audience": "tulip"},
        {"codes": {"A": "tulip"}},
        {"codes": {"A": object()}},
        {"kinds": {"quota": "tulip"}},
        {"locale": "tulip"},
        {"locale": {"tag": "?", "messages": {}}},
        {"locale": {"tag": "de", "messages": {"quota.titel": "tulip"}}},
        {"locales": "de"},
        {"on_error": "tulip"},
    ],
    ids=str,
)
def test_a_bad_option_raises_and_is_named_without_its_value(options):
    for call in [softland.explain, softland.error_text, softland.to_problem, softland.asgi.ErrorMiddleware]:
        with pytest.raises(ValueError, match=f"^softland: {next(iter(options))}") as caught:
            call(print, **options)
        assert "tulip" not in str(caught.value)


def awkward_values():
    def fail(*_):
        raise RuntimeError("no")

    hooks = dict.fromkeys(["__str__", "__repr__", "__bool__", "__len__", "__eq__", "__getattr__", "__iter__"], fail)
    broken = type("Broken", (Exception,), {**hooks, "code": property(fail), "response": property(fail)})()
    proxy = type("Proxy", (), {**hooks, "__class__": property(fail)})()
    first, second, deep, nested, wide = Exception("a"), Exception("b"), Exception("c"), [], []
    first.__cause__, second.__cause__ = second, first
    for _ in range(5000):
        deep, nested = chained(Exception("d"), cause=deep), [nested]
    for _ in range(40):
        wide = [wide, wide, "x" * 4096]
    odd = Exception("odd")
    vars(odd).update(code=broken, status=proxy, headers=proxy, body=broken, url=broken, message=proxy, errors=proxy)
    loop = {}
    loop["error"] = loop
    return {
        "a broken exception": broken,
        "a broken cause": chained(HTTPException(503, "down"), context=broken),
        "broken fields": odd,
        "a broken proxy": proxy,
        "a cycle of causes": first,
        "a long chain": deep,
        "a deep list": nested,
        "a wide graph": wide,
        "a dict in itself": loop,
        "a lone surrogate": Exception("\ud800 password=tulip", {"\udfff": 1}),
        "a huge number": 10**5000,
        "a huge text": "x" * (33 << 20),
        "bytes that are no text": b"\xff\xfe\x00",
        "nothing": None,
    }


AWKWARD = awkward_values()


@pytest.mark.parametrize("name", AWKWARD)
def test_no_value_makes_a_call_raise(name, log):
    value = AWKWARD[name]
    notice, problem = softland.explain(value), softland.to_problem(value)
    texts = [softland.sanitize(value), softland.error_text(value), softland.user_message(value, details=value)]
    output = json.dumps(
        [dataclasses.asdict(notice), problem, texts, softland.scrub(value)], ensure_ascii=False
    ).encode()
    assert b"tulip" not in output and b"[unavailable]" not in output
    assert notice is not _explain.GENERIC_NOTICE and "content-language" in problem.headers
    assert problem.body["reference"] in log.entries[0]


def test_what_is_readable_of_a_broken_exception_counts():
    error = chained(AWKWARD["broken fields"], cause=TimeoutError("timed out"))
    assert softland.explain(error).kind == "timeout"


def test_a_failed_engine_gives_generic_answers(monkeypatch, log):
    class Panicking:
        def __getattr__(self, _):
            raise RuntimeError("softland's engine failed")

    for module in (_explain, _server):
        monkeypatch.setattr(module, "engine_of", lambda _: Panicking())
    error = Exception("password=tulip")
    assert softland.sanitize(error) == softland.scrub(error) == "[unavailable]"
    assert (
        softland.explain(error).message == softland.user_message("quota") == softland.to_problem(error).body["detail"]
    )
    assert softland.error_text(error).endswith("[softland:unknown]")
    assert len(log.entries) == 2 and "tulip" not in str(log.entries)


def test_long_work_releases_the_gil():
    text, started, others = "an ordinary line\n" * 200_000, threading.Event(), []
    thread = threading.Thread(target=lambda: (started.wait(), others.append("ran")))
    interval = sys.getswitchinterval()
    # Now another thread runs only when this one lets it.
    sys.setswitchinterval(1000)
    try:
        thread.start()
        started.set()
        assert any(softland.sanitize(text) and others for _ in range(200))
    finally:
        sys.setswitchinterval(interval)
        thread.join()
