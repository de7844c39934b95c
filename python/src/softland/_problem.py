"""For apps that send an error's answer themselves."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ._exceptions import header_pairs
from ._options import MAPPING, SERVER, check
from ._server import Server, thrown_call
from ._types import Problem, ServerOptions

if TYPE_CHECKING:
    from typing_extensions import Unpack


def to_problem(
    error: object,
    *,
    request: object = None,
    headers: Mapping[str, str] | None = None,
    **options: Unpack[ServerOptions],
) -> Problem:
    """A safe answer to a request that failed with `error`, which is logged with the answer's reference.

    `request` is for its `Accept-Language` and for `on_error`. `headers` are added to the answer.
    """
    check({**options, "headers": headers}, {**SERVER, "headers": MAPPING})
    server = Server(options)
    answer = server.answer({**thrown_call(error), "headers": header_pairs(headers)}, request)
    server.report(error, answer["incident"], request)
    lists: dict[str, list[str]] = {}
    for name, value in answer["headers"]:
        lists.setdefault(name, []).append(value)
    joined: dict[str, Any] = {name: ", ".join(values) for name, values in lists.items()}
    if len(lists.get("set-cookie", [])) > 1:
        joined["set-cookie"] = lists["set-cookie"]
    return Problem(json.loads(answer["body"]), answer["status"], joined)


def error_text(error: object, *, request: object = None, **options: Unpack[ServerOptions]) -> str:
    """A safe message with softland's marker, for an event that the app writes itself. `error` is logged."""
    check(options, SERVER)
    server = Server(options)
    worded = server.error_text(thrown_call(error), request)
    server.report(error, worded["incident"], request)
    return str(worded["text"])
