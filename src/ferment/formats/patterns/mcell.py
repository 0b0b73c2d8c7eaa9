"""MCell (.mcl): keyword lines, with the cells as RLE on #L lines."""

import re

import numpy as np

from ferment.core.search_path import Named
from ferment.formats.patterns.bounds import top_left
from ferment.formats.patterns.pattern import Pattern
from ferment.formats.patterns.rle.body import PREFIXES, read_body
from ferment.formats.patterns.rule_lookup import set_rule
from ferment.geometry.grid import Box
from ferment.geometry.topology import Topology
from ferment.models.life.rules.rule import Neighbourhood, Rule
from ferment.util.errors import quoted
from ferment.util.text import lines

GAMES = ("life", "generations", "larger than life")
TO_RLE = bytes.maketrans(b"abcdefghij", PREFIXES)  # MCell's own prefixes for states above 24
# LifeHistory's forerunner, in MCell's own tables. Where more follows, it has three of the marks in other states.
HISTORICAL_LIFE = "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2"
MOVED_MARKS = {8: 4, 3: 5, 5: 3}

Keywords = dict[str, tuple[str, int]]  # the text after each, and its line


def read(data: bytes, pattern: Pattern) -> None:
    pattern.true_cells = True
    found: Keywords = {}
    body = []  # with all of the file's line ends, so that errors keep their numbers
    body_lines = 1
    for number, _, line in lines(data):
        is_cells = re.match(rb"#L(?![A-Z]{2,}\s)", line)
        if is_cells:
            body.append(b"\n" * (number - body_lines) + line[2:])
            body_lines = number
        if match := not is_cells and re.fullmatch(r"#([A-Za-z]+)\s*(.*)", line.decode()):
            keyword = match[1].upper()
            if keyword != "RULE" or "RULE" not in found:  # a long one goes on over more lines
                found[keyword] = match[2], number
            if match[1] in ("C", "D", "N") and match[2]:
                pattern.add_comment(line.decode())
        elif not line.startswith(b"#"):
            raise pattern.error(number, f"{quoted(line.decode())} does not start with a keyword such as #L.")

    _read_rule(found, pattern)
    read_body(b"".join(body).partition(b"!")[0].translate(TO_RLE), pattern, 1, many_states=True)
    if pattern.bounds and "BOARD" in found:
        _place(pattern)
        if pattern.bounds.topology == Topology.PLANE and pattern.rule_override is None:
            _keep_edges_dead(pattern)


def _read_rule(found: Keywords, pattern: Pattern) -> None:
    game, game_line = found.get("GAME", ("life", 1))
    written, number = found.get("GOLLY") or found.get("RULE", (pattern.rule, 1))
    rule = "LifeHistory" if written.startswith(HISTORICAL_LIFE) else written
    if game.lower() not in GAMES and "GOLLY" not in found and rule == written and pattern.rule_override is None:
        raise pattern.error(
            game_line, f"Ferment cannot run MCell's {quoted(game)} family. Pass --rule to use the cells."
        )
    if "BOARD" in found:
        size, line_number = found["BOARD"]
        if not (sides := re.fullmatch(r"([0-9]+)\s*[xX]\s*([0-9]+)", size)):
            raise pattern.error(line_number, f"{quoted(size)} is not a board size like 40x30.")
        rule = f"{rule.partition(':')[0]}:{'T' if found.get('WRAP', '0')[0] == '1' else 'P'}{sides[1]},{sides[2]}"
    set_rule(pattern, rule, number)
    states = np.arange(256, dtype=np.uint8)
    if written.startswith(HISTORICAL_LIFE + ","):
        states[list(MOVED_MARKS)] = list(MOVED_MARKS.values())
    elif not (pattern.marked or pattern.table) and (game.lower() in GAMES or "GOLLY" in found):
        states[pattern.model.states(pattern.parameters) :] = 1  # MCell saves the ages by which it colours live cells
    pattern.state_map = states


def _keep_edges_dead(pattern: Pattern) -> None:
    """Replace a B0 rule by a rule table, under which the space around a plane stays dead, as around MCell's board."""
    if not pattern.model.background(pattern.parameters, 1):
        return
    rule: Rule = pattern.parameters.parsed_rule  # only Life's rules turn empty space on
    if rule.neighbourhood is not Neighbourhood.MOORE or rule.arranged:
        cause = "Ferment cannot keep the space around the board dead under this rule, as MCell does"
        raise pattern.error(pattern.rule_line, f"{cause}. Set #WRAP 1, or pass --rule to use the cells.")
    name = f"{pattern.parameters.rule.replace('/', '')}-dead-edges"
    head = f"@RULE {name}\n\n{pattern.parameters.rule}, with dead cells beyond the edges, as in MCell.\n"
    table = [head, "@TABLE", "n_states:2", "neighborhood:Moore", "symmetries:permute"]
    for state, counts in enumerate((rule.birth, rule.survival)):
        table += [f"{state}{'1' * count}{'0' * (8 - count)}{count in counts:d}" for count in range(9)]
    pattern.values = {"rule": Named.of(name, "\n".join(table) + "\n")}


def _place(pattern: Pattern) -> None:
    """Centre the cells on the board, rounding the other way than for RLE."""
    assert pattern.bounds
    board = pattern.bounds.size
    x, y = ((room + 1 - used) // 2 for room, used in zip(board, pattern.box.size, strict=True))
    if Box(0, 0, *board).holds(pattern.box.moved(x, y)):
        left, top = top_left(board)
        pattern.position = left + x, top + y
