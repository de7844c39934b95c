"""Hides secrets in log records, and keeps their stack frames."""

from __future__ import annotations

import logging
from typing import TYPE_CHECKING

from ._exceptions import words
from ._explain import scrub_with
from ._options import SANITIZE, check, engine_of
from ._types import SanitizeOptions
from ._values import UNAVAILABLE, data_of, text_of

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["Filter"]

_REDACTED = "[secret]"
_STANDARD_FIELDS = {*vars(logging.makeLogRecord({})), "asctime"}


class Filter(logging.Filter):
    """Hides secrets in a record's message, traceback and `extra` fields. It drops no record.

    Add it to a handler: a logger's filters do not see the records of its children.
    """

    def __init__(self, **options: Unpack[SanitizeOptions]) -> None:
        super().__init__()
        check(options, SANITIZE)
        self._engine = engine_of(options)

    def filter(self, record: logging.LogRecord) -> bool:
        try:
            self._hide_in_message(record)
            self._hide_in_traceback(record)
            self._hide_in_extras(record)
        except Exception:
            record.msg, record.args = UNAVAILABLE, ()
            record.exc_info = record.exc_text = record.stack_info = None
        return True

    def _hide(self, text: str) -> str:
        return str(scrub_with(self._engine, text, is_for_logs=True))

    def _hide_in_message(self, record: logging.LogRecord) -> None:
        if isinstance(record.msg, dict) and not record.args:
            # structlog and JSON formatters log a dict, and need one back.
            data = data_of(record.msg)
            if (safe := scrub_with(self._engine, data, is_for_logs=True)) != data:
                record.msg = safe
            return
        try:
            message = record.getMessage()
        except Exception:
            # `logging` would print the arguments as they are, in its complaint.
            record.msg = message = f"{words(record.msg)} {text_of(record.args)}"
            record.args = ()
        safe = self._hide(message)
        if safe == message:
            return
        # Some formatters, such as uvicorn's, unpack the arguments. So as many stay, and `%.0s` prints none of them.
        arguments = record.args if isinstance(record.args, tuple) else ()
        record.args = tuple(self._argument(it, safe) for it in arguments)
        record.msg = safe.replace("%", "%%") + "%.0s" * len(arguments) if arguments else safe

    def _argument(self, argument: object, safe_message: str) -> object:
        """An argument may be a secret only by the words before it, so it shows no more than the message does."""
        if isinstance(argument, (int, float)):
            return argument if words(argument) in safe_message else 0
        text = words(argument)
        return next((it for it in (text, self._hide(text)) if it in safe_message), _REDACTED)

    def _hide_in_traceback(self, record: logging.LogRecord) -> None:
        if record.exc_info:
            record.exc_text = logging.Formatter().formatException(record.exc_info)
            # A formatter would print it anew.
            record.exc_info = None
        record.exc_text = record.exc_text and self._hide(record.exc_text)
        record.stack_info = record.stack_info and self._hide(record.stack_info)

    def _hide_in_extras(self, record: logging.LogRecord) -> None:
        for name in vars(record).keys() - _STANDARD_FIELDS:
            data = {name: data_of(vars(record)[name])}
            safe = scrub_with(self._engine, data, is_for_logs=True)
            # An object with nothing to hide stays an object.
            if safe != data:
                vars(record)[name] = safe.get(name, _REDACTED) if isinstance(safe, dict) else safe
