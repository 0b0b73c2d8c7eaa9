"""Cells drawn as rows of characters, as plaintext and Life 1.05 have them."""

import re

import numpy as np

from ferment.formats.patterns.pattern import Pattern
from ferment.formats.patterns.runs import Runs
from ferment.util.errors import quoted

LIVE = b"Oo*Xx"
CHUNK = 1 << 20


def has_row_ends(content: bytes) -> bool:
    """Whether the text has RLE's "$" or "!", which drawn rows never do."""
    return b"$" in content or content.endswith(b"!")


def looks_drawn(content: bytes) -> bool:
    return bool(re.match(rb"(?m)[.*OoXx \t]+$", content)) and not has_row_ends(content)


def read_rows(text: bytes, pattern: Pattern, first_line: int, left: int = 0, top: int = 0) -> None:
    def refuse(match: re.Match[bytes] | None, cause: str) -> None:
        if match:
            found = text[match.start() : match.start() + 4].decode(errors="ignore")[:1]
            raise pattern.error(first_line + text.count(b"\n", 0, match.start()), f"{quoted(found)} {cause}")

    if b"." in text:  # then spaces are not the dead cells, so they can only be indentation or spacing
        text = text.translate(None, b" \t\v\f")
    elif any(space in text for space in b"\t\v\f"):
        text = re.sub(rb"(?m)(?<![^\S\n])[^\S\n]++$", b"", text)
    if text.translate(None, LIVE + b". \n"):
        refuse(re.search(b"[^%b. \n]" % re.escape(LIVE), text), 'is not a cell. Use "." for dead and "O" for alive.')
    start = 0
    while start < len(text):
        end = text.find(b"\n", start + CHUNK) + 1 or len(text)
        chars = np.frombuffer(text, np.uint8, end - start, start)
        edges = np.flatnonzero(np.diff(np.isin(chars, list(LIVE), kind="table"), prepend=False, append=False))
        line_starts = np.concatenate([[0], np.flatnonzero(chars == ord("\n")) + 1])
        if edges.size:
            row = np.searchsorted(line_starts, edges[::2], "right") - 1
            x = edges[::2] - line_starts[row]
            length = edges[1::2] - edges[::2]
            pattern.parts.append(Runs.of(left + x, top + row, length, np.ones(len(x), np.uint8)))
        start = end
        top += len(line_starts) - 1
