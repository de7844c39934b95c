"""Turns any error of an AI chat or agent app into one safe, useful notice."""

from . import asgi, logging
from ._explain import explain, sanitize, scrub, user_message
from ._problem import error_text, to_problem
from ._types import ErrorInfo, Notice, Problem

__all__ = [
    "ErrorInfo",
    "Notice",
    "Problem",
    "asgi",
    "error_text",
    "explain",
    "logging",
    "sanitize",
    "scrub",
    "to_problem",
    "user_message",
]
