"""Apgcodes, such as xq4_153, by which Catagolue and LifeWiki know objects. study/census/apgcode.py writes them."""

import re

import numpy as np

from ferment.formats.patterns.pattern import Pattern
from ferment.formats.patterns.rule_lookup import offer_rule, set_rule
from ferment.geometry.grid import Cells
from ferment.util.errors import quoted
from ferment.util.text import lines

# Alone, or as Catagolue's address has it, with the rule after it.
CODE = re.compile(
    r"(?:\S*/object/)?(?P<kind>x[spq]|yl|ov_[spq]|zz)(?P<number>[0-9]*)(?P<shape>_\w+)?(?:/(?P<rule>\S+?))?/?"
)
STRIP = 5  # rows, of which a column is one digit
MAX_PLACES = 1 << 26


def is_code(text: str) -> bool:
    match = CODE.fullmatch(text) if text.isascii() else None
    return bool(match and (match["shape"] or match["kind"].startswith("ov")))


def looks_like(head: bytes, content: bytes) -> bool:
    return is_code(content.partition(b"\n")[0].strip().decode(errors="replace"))


def read(data: bytes, pattern: Pattern) -> None:
    codes: list[tuple[int, str]] = []
    for number, offset, line in lines(data):
        if line.startswith((b"#", b"!")):
            if not offer_rule(pattern, line.decode(), number):
                pattern.add_comment(line.decode().removeprefix("!"))
        elif codes:
            pattern.warn(number, "only the first apgcode is read. Give each a file of its own.")
            pattern.notes = data[offset:].decode()
            break
        else:
            codes.append((number, line.decode()))
    number, text = codes[0]
    match = CODE.fullmatch(text)
    assert match
    if not match["kind"].startswith("x"):
        raise pattern.error(number, f"{quoted(text)} names a kind of object, and does not hold its cells.")
    if match["rule"]:
        set_rule(pattern, match["rule"], number)
    layers = [_layer(each, pattern, number) for each in match["shape"][1:].split("_", 7)]
    cells = np.zeros(np.max([layer.shape for layer in layers], axis=0), np.uint8)
    for bit, layer in enumerate(layers):
        cells[: layer.shape[0], : layer.shape[1]] |= layer << bit
    pattern.add_cells(cells)
    if match["kind"] == "xs" and match["number"] != str(pattern.population):
        pattern.warn(
            number,
            f"this code promises {match['number'][:20]} cells and has {pattern.population}. It may be cut short.",
        )
    if pattern.model.states(pattern.parameters) > 3:
        pattern.warn(
            number,
            "with more than three states, the code is read as Ferment's census writes it, and not as Catagolue does.",
        )


def _layer(text: str, pattern: Pattern, line: int) -> Cells:
    """Decode one bit plane from the extended Wechsler format: z parts the strips, and w, x and y are runs of zeros."""
    spelt = re.sub("y([0-9a-z])", lambda run: "0" * (4 + int(run[1], 36)), text).replace("w", "00").replace("x", "000")
    if re.search("[^0-9a-vz]", spelt):
        raise pattern.error(line, f"{quoted(text)} is not the shape of an apgcode, which has only 0 to 9 and a to z.")
    strips = spelt.split("z")
    width = max(map(len, strips))
    if STRIP * len(strips) * width > MAX_PLACES:
        raise pattern.error(line, f"this code's box has more than {MAX_PLACES:,} places, which is the limit.")
    columns = np.zeros((len(strips), 1, width), np.uint8)
    for row, strip in zip(columns, strips, strict=True):
        row[0, : len(strip)] = [int(digit, 32) for digit in strip]
    return np.unpackbits(columns, axis=1, count=STRIP, bitorder="little").reshape(STRIP * len(strips), width)
