"""Sanitizing and explaining. A call raises `ValueError` for a bad option, and nothing for any value."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any, Literal

from ._native import Engine
from ._options import EXPLAIN, LOCALE, SANITIZE, check, engine_of, one_of
from ._types import Catalogue, ExplainOptions, Notice, SanitizeOptions, notice_of
from ._values import TOO_LARGE, UNAVAILABLE, data_of, evidence_of, text_of, to_json

if TYPE_CHECKING:
    from typing_extensions import Unpack

# What is known of any error when the engine fails.
GENERIC_NOTICE = Notice(
    kind="unknown",
    severity="medium",
    channel="toast",
    title="Something went wrong",
    message="An unexpected problem came up. Try again.",
    retryable=False,
)


def sanitize(text: object, **options: Unpack[SanitizeOptions]) -> str:
    """`text` with secrets, paths, stack frames, private hosts and personal data hidden."""
    check(options, SANITIZE)
    engine = engine_of(options)
    try:
        return engine.sanitize(text if type(text) is str else text_of(text))
    except Exception:
        return UNAVAILABLE


def scrub(value: object, *, preset: Literal["logs"] | None = None, **options: Unpack[SanitizeOptions]) -> Any:
    """A copy of `value` as JSON data, with what its keys and its texts give away hidden.

    The preset "logs" keeps stack frames, and drops the bodies of requests and responses.
    """
    check({**options, "preset": preset}, {**SANITIZE, "preset": one_of("logs")})
    return scrub_with(engine_of(options), value, is_for_logs=preset == "logs")


def scrub_with(engine: Engine, value: object, *, is_for_logs: bool) -> Any:
    try:
        return json.loads(engine.scrub(to_json(data_of(value)), is_for_logs))
    except Exception:
        return UNAVAILABLE


def explain(error: object, **options: Unpack[ExplainOptions]) -> Notice:
    """The notice for an exception with its causes, or for a text, dict or response that is known to be an error."""
    check(options, EXPLAIN)
    engine = engine_of(options)
    try:
        evidence = evidence_of(error)
        return notice_of(json.loads(engine.explain("" if evidence is TOO_LARGE else to_json(evidence))))
    except Exception:
        return GENERIC_NOTICE


def user_message(
    error_type: str,
    *,
    operation: str | None = None,
    llm_parse_message: str | None = None,
    validation_message: str | None = None,
    details: object = None,
    locale: Catalogue | None = None,
    **options: Unpack[SanitizeOptions],
) -> str:
    """What to tell the user about a kind of error, as one text. A type that is no kind says that `operation` failed."""
    chosen = {**options, "locale": locale}
    check(chosen, {**SANITIZE, "locale": LOCALE})
    engine = engine_of(chosen)
    parts = {
        "operation": operation,
        "llmParseMessage": llm_parse_message,
        "validationMessage": validation_message,
        "details": details,
    }
    try:
        return engine.user_message(text_of(error_type), to_json({name: text_of(it) for name, it in parts.items()}))
    except Exception:
        return GENERIC_NOTICE.message
