"""MCell (.mcl): keyword lines, with the cells as RLE on #L lines."""

import re

from ferment.core.errors import quoted
from ferment.core.text import lines
from ferment.formats.pattern import Pattern
from ferment.formats.rle_body import PREFIXES, read_body

GAMES = ("life", "generations", "larger than life")
TO_RLE = bytes.maketrans(b"abcdefghij", PREFIXES)  # MCell's own prefixes for states above 24


def read(data: bytes, pattern: Pattern) -> None:
    pattern.format = "MCell"
    found: dict[str, tuple[str, int]] = {}
    body = []  # with all of the file's line ends, so that errors keep their numbers
    body_lines = 1
    for number, _, line in lines(data):
        is_cells = re.match(rb"#L(?![A-Z]{2,}\s)", line)
        if is_cells:
            body.append(b"\n" * (number - body_lines) + line[2:])
            body_lines = number
        if match := not is_cells and re.fullmatch(r"#([A-Za-z]+)\s*(.*)", line.decode()):
            found[match[1].upper()] = match[2], number
            if match[1] in ("D", "N") and match[2]:
                pattern.add_comment(line.decode())
        elif not line.startswith(b"#"):
            raise pattern.error(number, f"{quoted(line.decode())} does not start with a keyword such as #L.")

    game, number = found.get("GAME", ("life", 1))
    if game.lower() not in GAMES and pattern.rule_override is None:
        raise pattern.error(number, f"Ferment cannot run MCell's {quoted(game)} family. Pass --rule to use the cells.")
    rule, number = found.get("RULE", (pattern.rule, 1))
    if "BOARD" in found:
        size, line_number = found["BOARD"]
        if not (sides := re.fullmatch(r"([0-9]+)\s*[xX]\s*([0-9]+)", size)):
            raise pattern.error(line_number, f"{quoted(size)} is not a board size like 40x30.")
        rule += f":{'T' if found.get('WRAP', '0')[0] == '1' else 'P'}{sides[1]},{sides[2]}"
    pattern.set_rule(rule, number)
    read_body(b"".join(body).partition(b"!")[0].translate(TO_RLE), pattern, 1, many_states=True)
