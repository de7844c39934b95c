"""Looks inside a body that the app, or a middleware inside this one, has compressed."""

from __future__ import annotations

import zlib
from collections.abc import Iterator

from .._native import BodyFilter

# zlib's `wbits` for each coding that the standard library has.
FORMATS = {b"gzip": 31, b"x-gzip": 31, b"deflate": 15}

# A few compressed bytes can stand for a great many.
MAX_PIECE_BYTES = 256 << 10


def decoded_start(body: bytes, coding: bytes, length: int) -> bytes | None:
    """None if the coding is unknown, or the body is not in it."""
    try:
        return zlib.decompressobj(FORMATS[coding]).decompress(body, length)
    except (KeyError, zlib.error):
        return None


class CompressedFilter:
    """A `BodyFilter` for compressed bytes. Each chunk is flushed, so that no event is held back."""

    def __init__(self, inner: BodyFilter, coding: bytes) -> None:
        self._inner = inner
        self._format = FORMATS[coding]
        self._decoder = zlib.decompressobj(self._format)
        self._encoder = zlib.compressobj(wbits=self._format)
        self._is_over = False

    def _pieces(self, chunk: bytes) -> Iterator[bytes]:
        while True:
            # One gzip member may follow another.
            if self._decoder.eof:
                self._decoder = zlib.decompressobj(self._format)
            piece = self._decoder.decompress(chunk, MAX_PIECE_BYTES)
            yield piece
            chunk = self._decoder.unused_data if self._decoder.eof else self._decoder.unconsumed_tail
            if not chunk and len(piece) < MAX_PIECE_BYTES:
                return

    def _encode(self, piece: bytes, is_last: bool) -> bytes:
        safe = self._inner.push(piece, is_last)
        return self._encoder.compress(piece if safe is None else safe)

    def push(self, chunk: bytes, is_last: bool) -> bytes | None:
        if self._is_over:
            return b""
        output = [self._encode(piece, False) for piece in self._pieces(chunk)]
        if is_last:
            output.append(self._encode(b"", True))
        self._is_over = is_last
        return b"".join([*output, self._encoder.flush(zlib.Z_FINISH if is_last else zlib.Z_SYNC_FLUSH)])

    def fail(self, call: str) -> bytes | None:
        last = self._inner.fail(call)
        return None if last is None or self._is_over else self._encoder.compress(last) + self._encoder.flush()

    def take_incidents(self) -> str:
        return self._inner.take_incidents()
