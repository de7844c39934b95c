"""The cases and the wire format's vectors give in Python what they give in JavaScript."""

import json
import re
import subprocess
from dataclasses import asdict

import httpx
import pytest
from conftest import ROOT

import softland

VECTORS = json.loads((ROOT / "docs/wire-format.vectors.json").read_bytes())


@pytest.fixture(scope="module")
def javascript():
    return json.loads(subprocess.check_output(["node", "python/tests/javascript.js"], cwd=ROOT))


def exception(name, message, fields):
    error = type(name, (Exception,), {})(message)
    vars(error).update(fields)
    return error


def revive(value):
    """Turns each `{"type": "thrown"}` description, at any depth, into a real exception."""
    if isinstance(value, list):
        return [revive(item) for item in value]
    if not isinstance(value, dict) or value.get("type") != "thrown":
        return value
    error = exception(value["name"], value["message"], {key: revive(it) for key, it in value.get("props", {}).items()})
    if isinstance(cause := revive(value.get("cause")), BaseException):
        error.__cause__ = cause
    elif cause:
        error.cause = cause
    return error


def error_of(case):
    match case:
        case {"type": "http"}:
            return httpx.Response(case["status"], headers=case.get("headers"), content=case.get("body", "").encode())
        case {"type": "close"}:
            return {"code": case["code"], "reason": case["reason"]}
        case {"type": "thrown"}:
            return revive(case)
    return case["value"]


def as_javascript(notice):
    fields = asdict(notice).items()
    return {re.sub("_(.)", lambda it: it[1].upper(), name): value for name, value in fields if value is not None}


def timeless(fields):
    """A new reference, and a wait until a date, differ from run to run."""
    text = re.sub("[0-9a-f]{8}-[-0-9a-f]{27}", "", json.dumps(fields))
    return json.loads(re.sub(r'(?<="retryAfterMs": )\d{9,}|(?<=:)\d{9,}(?=\])', "0", text))


def assert_same(results):
    differences = {
        f"{name} {key}": (ours.get(key), theirs.get(key))
        for name, ours, theirs in results
        for key in ours | theirs
        if ours.get(key) != theirs.get(key)
    }
    assert len(results) > 500
    assert not differences, "\n".join(map(str, differences.items()))


@pytest.mark.parametrize("audience", ["owner", "customer"])
def test_notices(javascript, audience):
    def ours(case):
        return timeless(as_javascript(softland.explain(error_of(case["input"]), audience=audience)))

    assert_same([(it["id"], ours(it), timeless(it[audience])) for it in javascript["errors"]])


def test_problems(javascript):
    def ours(case):
        return timeless(softland.to_problem(error_of(case["input"]), on_error=lambda *_: None).body)

    assert_same([(it["id"], ours(it), timeless(it["problem"])) for it in javascript["errors"] if "problem" in it])


def test_leaks(javascript):
    def ours(case):
        text = case["text"]
        return {**case, "sanitized": softland.sanitize(text), "logged": softland.scrub({"text": text}, preset="logs")}

    assert_same([(it["id"], ours(it), it) for it in javascript["leaks"]])


def test_messages(javascript):
    for it in javascript["messages"]:
        assert softland.user_message(it["type"], **it["parts"]) == it["english"]
        assert softland.user_message(it["type"], **it["parts"], locale="de") == it["german"]


@pytest.mark.parametrize("vector", VECTORS["read"], ids=lambda it: it["name"])
def test_reading_the_wire_format(vector):
    if response := vector.get("response"):
        error = httpx.Response(response["status"], headers=response.get("headers"), json=response["body"])
    else:
        error = Exception(vector["message"])
    notice = as_javascript(softland.explain(error, **vector.get("options", {})))
    assert {name: notice.get(name) for name in vector["notice"]} == vector["notice"]


@pytest.mark.parametrize("vector", VECTORS["write"], ids=lambda it: it["name"])
def test_writing_the_wire_format(vector):
    error = exception("Exception", vector["error"]["message"], vector["error"])
    problem = softland.to_problem(error, **vector.get("options", {}))
    assert problem.status == vector["problem"]["status"]
    assert {name: problem.body.get(name) for name in vector["problem"]} == vector["problem"]
    assert problem.body["error"]["message"].endswith(vector.get("tags", "]"))
