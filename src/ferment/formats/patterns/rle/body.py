"""The body of an RLE file, such as bo$2bo$3o!, read and written a million characters at a time."""

import re
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from ferment.formats.patterns.pattern import Pattern
from ferment.formats.patterns.runs import Numbers, Runs, find_runs
from ferment.geometry.grid import Box, Cells, strips
from ferment.util.errors import quoted

CHUNK = 1 << 18
LINE = 70
MAX_DIGITS = 15  # enough for a gap from one end of an open world to the other
SPACE = b" \t\n\v\f"
DIGITS = b"0123456789"
CAPITALS = bytes(range(ord("A"), ord("X") + 1))  # states 1 to 24
PREFIXES = b"pqrstuvwxy"  # each adds 24 more
TWO_STATE_LETTERS = dict.fromkeys(b"bB.", 0) | dict.fromkeys(b"oOA*z" + PREFIXES, 1)
MANY_STATE_LETTERS = {ord("b"): 0, ord("."): 0, ord("o"): 1} | {c: n for n, c in enumerate(CAPITALS, 1)}


def read_body(body: bytes, pattern: Pattern, first_line: int, many_states: bool) -> None:
    """Add the cells of `body`, which has no comments and no final "!", to the pattern."""

    def refuse(expression: bytes, cause: str) -> None:
        if match := re.search(expression, body):
            line = first_line + body.count(b"\n", 0, match.start())
            found = body[match.start() : match.end() + 3].decode(errors="ignore")[: len(match[0])]
            raise pattern.error(line, f"{quoted(' '.join(found.split()) or found)} {cause}")

    letters = MANY_STATE_LETTERS if many_states else TWO_STATE_LETTERS
    unfinished = DIGITS + PREFIXES if many_states else DIGITS
    allowed = bytes(letters) + unfinished + b"$"
    text = body.translate(None, SPACE)
    if text.translate(None, allowed):
        refuse(b"[^%b]" % re.escape(allowed + SPACE), "is not a cell letter.")
    if many_states:
        refuse(rb"[p-y](?!\s*[A-X])|y\s*[P-X]", "is not a state: they run from A to yO.")
    if text[-1:].isdigit():
        refuse(rb"[0-9]\s*\Z", "ends a count with no cell after it. The pattern seems to be cut short.")

    states = np.zeros(256, np.uint8)
    states[list(letters)] = list(letters.values())
    item_end = re.compile(b"[^%b]" % unfinished)
    start = x = y = 0
    while start < len(text):
        match = item_end.search(text, start + CHUNK)
        end = match.end() if match else len(text)
        chars = np.frombuffer(text, np.uint8, end - start, start)
        start = end

        is_letter = chars - np.uint8(ord("0")) > 9
        if many_states:
            is_letter &= chars < ord("p")
        ends = np.flatnonzero(is_letter)
        letter = chars[ends]
        state = states[letter]
        digits = np.diff(ends, prepend=-1) - 1
        if many_states:
            prefixed = (digits > 0) & (chars[ends - 1] >= ord("p"))
            state[prefixed] += 24 * (chars[ends[prefixed] - 1] - ord("o"))
            ends = ends - prefixed
            digits = digits - prefixed
        if digits.max() > MAX_DIGITS:
            refuse(rb"(?:[0-9]\s*){%d}" % (MAX_DIGITS + 1), "starts a count too large for any grid.")
        count = _counts(chars, ends, digits)
        if max(x, y) + count.sum(dtype=np.float64) > 1 << 62:
            raise pattern.error(first_line, "the pattern is too large for any grid.")
        state = pattern.decode_states(state)

        new_row = letter == ord("$")
        row_ends = np.flatnonzero(new_row)
        across = np.cumsum(count)
        row_x = np.concatenate([[-x], across[row_ends]])
        row_y = np.cumsum(np.concatenate([[y], count[row_ends]]))
        x, y = int(across[-1] - row_x[-1]), int(row_y[-1])
        if (live := np.flatnonzero(state)).size:
            per_row = np.diff(np.searchsorted(live, row_ends), prepend=0, append=live.size)
            length = count[live]
            left = across[live] - length - np.repeat(row_x, per_row)
            pattern.parts.append(Runs.of(left, np.repeat(row_y, per_row), length, state[live]))


def _counts(chars: Cells, ends: Numbers, digits: Numbers) -> Numbers:
    """Return the number before each letter, or 1 where there is none."""
    count = np.where(digits > 0, chars[ends - 1] - np.uint8(ord("0")), np.uint8(0)).astype(np.int64)
    longer = np.flatnonzero(digits > 1)
    place = 1
    while longer.size:
        count[longer] += (chars[ends[longer] - 1 - place].astype(np.int64) - ord("0")) * 10**place
        place += 1
        longer = longer[digits[longer] > place]
    return np.maximum(count, 1)


def write_body(parts: Sequence[Box], read: Callable[[Box], Cells], many_states: bool) -> Iterator[bytes]:
    """Yield the RLE of some boxes, which do not overlap and lie right of and below (0, 0)."""
    last_row = column = 0
    for strip in strips(parts):
        x, y, length, state = _runs_in(strip, read)
        if not x.size:
            continue
        # Each run is up to three items: row ends, a gap, and the run itself.
        rows_down = np.diff(y, prepend=last_row)
        gap = x - np.where(rows_down > 0, 0, np.concatenate([[0], (x + length)[:-1]]))
        last_row = int(y[-1])
        count = np.stack([rows_down, gap, length], axis=1).ravel()
        letter = np.empty((len(x), 3), np.uint8)
        letter[:] = list(b"$.A" if many_states else b"$bo")
        prefix = np.zeros_like(letter)
        if many_states:
            letter[:, 2] += (state - 1) % 24
            prefix[:, 2] = np.where(state > 24, (state - 1) // 24 + ord("o"), 0)
        used = np.flatnonzero(count)
        text, column = _spell(count[used], prefix.ravel()[used], letter.ravel()[used], column)
        yield text
    yield b"!\n"


def _runs_in(strip: list[Box], read: Callable[[Box], Cells]) -> tuple[Numbers, Numbers, Numbers, Cells]:
    """Return the runs of a strip as `find_runs` does. Its boxes are read into one band, without the gaps."""
    widths = [box.width + 1 for box in strip]  # an empty column parts each from the next
    starts = np.cumsum([0, *widths[:-1]])
    band = np.zeros((strip[0].height, sum(widths)), np.uint8)
    for box, start in zip(strip, starts, strict=True):
        band[:, start : start + box.width] = read(box)
    x, y, length, state = find_runs(band)
    shifts = np.array([box.x for box in strip]) - starts
    return x + shifts[np.searchsorted(starts, x, "right") - 1], y + strip[0].y, length, state


def _spell(count: Numbers, prefix: Cells, letter: Cells, column: int) -> tuple[bytes, int]:
    """Return items as text in lines of at most LINE, going on from `column`, and the column where that ends."""
    places = len(str(count.max()))
    chars = np.zeros((len(count), places + 3), np.uint8)  # line break, digits, prefix, letter; 0 is unused
    size = 1 + (prefix > 0).astype(np.int64)
    shown = np.flatnonzero(count > 1)
    for place in range(places):
        chars[shown, places - place] = count[shown] // 10**place % 10 + ord("0")
        size[shown] += 1
        shown = shown[count[shown] >= 10 ** (place + 1)]
    chars[:, -2] = prefix
    chars[:, -1] = letter
    # An item goes on the line where it starts, so lines are cut short enough for the longest, and a "!".
    line = (np.cumsum(size) - size + column) // (LINE - places - 2)
    chars[np.diff(line, prepend=0) > 0, 0] = ord("\n")
    text = chars[chars > 0].tobytes()
    return text, len(text) - text.rfind(b"\n") - 1 if b"\n" in text else column + len(text)
