"""Turns a file, as people really save it, into UTF-8 with plain line ends."""

import codecs
import gzip
import re
import zlib
from collections.abc import Iterator
from io import BufferedReader
from pathlib import Path

from ferment.util.errors import BadInput
from ferment.util.memory import amount

MAX_FILE_BYTES = 1 << 30  # as stored, and again when unpacked
ENCODINGS = ("utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be", "cp1252")
# Byte order marks, and the odd spaces that come with text copied from a web page.
INVISIBLE = {"\ufeff".encode(): b"", "\u200b".encode(): b"", "\u00ad".encode(): b"", "\u00a0".encode(): b" "}
FENCE = re.compile(rb"(?m)^(?:```+|~~~+)[ \t]*[\w+-]*[ \t]*$|^\[/?code(?:=\w+)?\][ \t]*$")  # of Markdown, or a forum


def read_file(path: Path, max_bytes: int = MAX_FILE_BYTES) -> bytes:
    """Return a file's bytes, unpacked if it is gzip. More than `max_bytes` are refused."""
    try:
        if path.stat().st_size > max_bytes:
            raise BadInput(f"{path}: the file is larger than the limit of {amount(max_bytes)}.")
        with path.open("rb") as file:
            return read_stream(file, path, max_bytes)
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}.") from None


def read_stream(file: BufferedReader, name: Path, max_bytes: int = MAX_FILE_BYTES) -> bytes:
    """Return an open file's bytes, unpacked if it is gzip. `name` is what messages call it."""
    try:
        stream = gzip.GzipFile(fileobj=file) if file.peek(2)[:2] == b"\x1f\x8b" else file
        pieces = []
        size = 0
        while piece := stream.read(1 << 24):
            pieces.append(piece)
            if (size := size + len(piece)) > max_bytes:
                raise BadInput(f"{name}: the content is larger than the limit of {amount(max_bytes)}.")
    except EOFError:
        raise BadInput(f"{name}: the gzip stream stops half way. Download or copy the file again.") from None
    except (gzip.BadGzipFile, zlib.error) as error:
        raise BadInput(f"{name}: the gzip stream is damaged ({error}). Download or copy it again.") from None
    return b"".join(pieces)


def tidy(data: bytes, verbatim: bytes) -> bytes:
    """Return text in any common encoding as UTF-8, with plain line ends and no invisible characters.

    `verbatim` is a regex for users' own words, in which odd spaces are meant and so are kept.
    """
    data = _as_utf8(data.removeprefix(codecs.BOM_UTF8))
    if b"\r" in data:
        data = data.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return _without_invisible(data, verbatim).rstrip(b"\x1a")  # DOS marked the end of a file


def _as_utf8(data: bytes) -> bytes:
    if data.isascii() and b"\0" not in data:  # as nearly every file is. UTF-16 and UTF-32 have zero bytes
        return data
    import chardet  # which is slow to load and to run

    encoding = chardet.detect(data, include_encodings=ENCODINGS, max_bytes=len(data) + 1)["encoding"]
    return data.decode(encoding or "utf-8", "replace").encode()


def _without_invisible(data: bytes, verbatim: bytes) -> bytes:
    if not any(old in data for old in INVISIBLE):
        return data
    pieces = re.split(b"(?m)(%b)" % verbatim, data)
    for old, new in INVISIBLE.items():
        pieces[::2] = [piece.replace(old, new) for piece in pieces[::2]]
    return b"".join(pieces)


def without_fences(data: bytes) -> bytes:
    """Return tidied text with blank lines in place of those that open or close a block of code."""
    return FENCE.sub(b"", data)


def lines(data: bytes) -> Iterator[tuple[int, int, bytes]]:
    """The number, offset and stripped text of each line that is not blank, without splitting the whole file."""
    number = 1
    counted = 0
    for match in re.finditer(rb"\S.*", data):
        start = data.rfind(b"\n", 0, match.start()) + 1
        number += data.count(b"\n", counted, start)
        counted = start
        yield number, start, match[0].rstrip()
