"""Turns a file, as people really save it, into UTF-8 with plain line ends."""

import codecs
import gzip
import zlib
from collections.abc import Iterator
from pathlib import Path

from ferment.core.errors import BadInput, quoted
from ferment.core.machine import amount

LARGEST_FILE = 1 << 30  # as stored, and again when unpacked
WIDE_ENCODINGS = {codecs.BOM_UTF32_LE: "utf-32", codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}
# Byte order marks, and the odd spaces that come with text copied from a web page.
INVISIBLE = {"\ufeff": b"", "\u200b": b"", "\u00ad": b"", "\u00a0": b" "}


def read_file(path: Path, most: int = LARGEST_FILE) -> bytes:
    try:
        if path.stat().st_size > most:
            raise BadInput(f"{path}: the file is larger than the limit of {amount(most)}.")
        with path.open("rb") as file:
            stream = gzip.GzipFile(fileobj=file) if file.peek(2)[:2] == b"\x1f\x8b" else file
            pieces, size = [], 0
            while piece := stream.read(1 << 24):
                pieces.append(piece)
                if (size := size + len(piece)) > most:
                    raise BadInput(f"{path}: the content is larger than the limit of {amount(most)}.")
    except EOFError:
        raise BadInput(f"{path}: the gzip stream stops half way. Download or copy the file again.") from None
    except (gzip.BadGzipFile, zlib.error) as error:
        raise BadInput(f"{path}: the gzip stream is damaged ({error}). Download or copy it again.") from None
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}.") from None
    except ValueError:
        raise BadInput(f"{quoted(path)} is not a file name.") from None
    return b"".join(pieces)


def tidy(data: bytes) -> bytes:
    encoding = next((name for mark, name in WIDE_ENCODINGS.items() if data.startswith(mark)), None)
    head = data[:8]
    if not encoding and len(head) >= 4 and any(head):  # UTF-16 with no mark: every other byte is zero
        encoding = "utf-16-le" if not any(head[1::2]) else "utf-16-be" if not any(head[::2]) else None
    if encoding:
        data = data.decode(encoding, "replace").encode()
    if not data.isascii():
        try:
            data.decode()
        except UnicodeDecodeError:
            data = data.removeprefix(codecs.BOM_UTF8).decode("cp1252", "replace").encode()
        for character, plain in INVISIBLE.items():
            data = data.replace(character.encode(), plain)
    if b"\r" in data:
        data = data.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return data.rstrip(b"\x1a")  # DOS marked the end of a file


def lines(data: bytes) -> Iterator[tuple[int, int, bytes]]:
    """Each line's number, offset and stripped text, without splitting the whole file."""
    start, number = 0, 1
    while start < len(data):
        end = data.find(b"\n", start)
        end = len(data) if end < 0 else end
        yield number, start, data[start:end].strip()
        start, number = end + 1, number + 1
