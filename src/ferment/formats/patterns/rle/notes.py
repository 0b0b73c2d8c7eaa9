"""Notes: all that follows the "!" of an RLE file, such as remarks, a second pattern or rule tables.

A world carries them among its comments, one line to each, under the tag #!. RLE has them written back after its "!".
The other formats have no such place, and hold the tagged lines above their cells.
"""

import re
from collections.abc import Iterable
from itertools import takewhile

from ferment.models.life.rules.tables.finding import split_tables

TAG = "#!"
TAGGED = rb"!?#!(?: |$)"  # plaintext starts every comment with "!"


def is_note(comment: str) -> bool:
    return comment.partition(" ")[0] == TAG


def as_notes(text: str) -> list[str]:
    return [f"{TAG} {line}".rstrip() for line in text.split("\n")] if text else []


def remarks(comments: Iterable[str]) -> list[str]:
    """The words of comments and notes, for people to read. Rule tables, which come last, are left out."""
    shown = takewhile(lambda line: not re.match(rf"{TAG} +@RULE\s", line), comments)
    return [re.sub(r"^#! #[CNO]\b|^..", "", line).strip() for line in shown if line != TAG]


def split_tagged(data: bytes) -> tuple[bytes, bytes, int]:
    """Return a tidied file with its tagged lines blanked, their text, and the line on which that starts."""
    first = re.search(rb"(?m)^%b" % TAGGED, data) if TAG.encode() in data else None
    if not first or re.search(rb"(?m)^[^#!\[\n]", data[: first.start()]):
        return data, b"", 1
    after = re.compile(rb"\n(?!%b)" % TAGGED, re.MULTILINE).search(data, first.start())
    end = after.start() if after else len(data)
    text = re.sub(rb"(?m)^%b" % TAGGED, b"", data[first.start() : end])
    rest = data[: first.start()] + b"\n" * text.count(b"\n") + data[end:]
    return rest, text, 1 + data.count(b"\n", 0, first.start())


def joined(words: str, tables: Iterable[str]) -> str:
    """Join notes and rule tables, each table once. The words come first, or they would read as part of a table."""
    parts = [re.sub(r"\A\s*\n", "", words).rstrip(), *dict.fromkeys(table.strip() for table in tables)]
    return "\n\n".join(filter(None, parts))


def with_tables(notes: Iterable[str], tables: Iterable[str]) -> str:
    """The text of some tagged lines, with `tables` before its own, since the first of a name counts."""
    words, own = split_tables("\n".join(line[len(TAG) + 1 :] for line in notes).encode(), "")
    return joined(words.decode(), [*tables, *(table.text for _, table in own)])
