"""Turns a file's comments, which are wrapped to its author's width, back into paragraphs."""

import re
from collections.abc import Sequence

from ferment.util.errors import shortened

MIN_WRAPPED_WIDTH = 40  # characters. Nobody wraps prose narrower, so shorter lines are a list or a table
MAX_WRAPPED_WIDTH = 100  # and a longer line was not wrapped at all
SLACK = 6  # characters that people leave unused when they wrap by hand
STANDS_ALONE = re.compile(r"[-*•] |\(?[0-9]{1,2}[.)] |https?://\S+$|www\.\S+$|.*\S {3,}\S|[^\w\s]{3}")
SENTENCE_END = re.compile(r"(?<=[\w')\]]{2}[.!?])\s+(?=[A-Z(])")  # but not an initial
CREDIT_END = re.compile(r"\b(?:19|20)[0-9]{2}$")  # a year, as after a discoverer's name


def paragraphs(lines: Sequence[str]) -> list[str]:
    """Join the lines that were broken only for lack of room."""
    width = max((len(line) for line in lines if len(line) <= MAX_WRAPPED_WIDTH), default=0)
    found: list[str] = []
    for before, line in zip(["", *lines], lines, strict=False):
        if line and before and _continues(before, line, width):
            found[-1] += f" {line}"
        elif line:
            found.append(line)
    return found


def opening(paragraph: str, length: int) -> str:
    """Return a brief paragraph whole, or else its first sentence, cut at a word if it is longer than `length`."""
    if len(paragraph) <= length // 2:
        return paragraph
    return shortened(SENTENCE_END.split(paragraph[: length + 2], maxsplit=1)[0], length)


def _continues(before: str, line: str, width: int) -> bool:
    if STANDS_ALONE.match(line) or STANDS_ALONE.fullmatch(before) or width < MIN_WRAPPED_WIDTH:
        return False
    room = width - len(before) - 1 - len(line.split()[0])  # after the next word, had it been put on that line
    if CREDIT_END.search(before) and not line[0].islower():
        return False
    if before.endswith((".", "!", "?", ":", ")")):
        return -width // 2 < room < SLACK and len(before) <= MAX_WRAPPED_WIDTH
    return line[0].islower() or room < width // 4
