"""Reads MCell's files: keyword lines, with the cells as RLE on #L lines."""

import re
from dataclasses import dataclass, field, replace

import numpy as np

from ferment.core.search_path import Excerpt, Named
from ferment.formats.patterns.bounds import top_left
from ferment.formats.patterns.mcell.families import FAMILIES, Board, Family, translate
from ferment.formats.patterns.mcell.tables import counting_table
from ferment.formats.patterns.pattern import Pattern
from ferment.formats.patterns.rle.body import PREFIXES, read_body
from ferment.formats.patterns.rule_lookup import set_rule
from ferment.geometry.grid import Box, Cells
from ferment.geometry.topology import Topology
from ferment.models.life.rules.rule import MAX_STATES, Neighbourhood, Rule
from ferment.util.errors import at, quoted
from ferment.util.text import lines

PLAIN_GAMES = ("life", "generations", "largerthanlife")  # whose rules Ferment reads as they are written
TO_RLE = bytes.maketrans(b"abcdefghij", PREFIXES)  # MCell's own prefixes for states above 24
# LifeHistory's forerunner, in MCell's own tables. Where more follows, it has three of the marks in other states.
HISTORICAL_LIFE = "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2"
MOVED_MARKS = {8: 4, 3: 5, 5: 3}
DIVERSITIES = {"NOISE": "noise", "BHOLE": "a black hole", "SNOVA": "a supernova", "STRIN": "a stream of cells"}


@dataclass
class Lines:
    """A file's lines, sorted by their keywords."""

    values: dict[str, tuple[str, int]] = field(default_factory=dict)  # the text after each keyword, and its line
    diversities: dict[str, int] = field(default_factory=dict)  # those that are switched on, with their lines
    body: bytes = b""  # with all of the file's line ends, so that errors keep their numbers

    def text(self, keyword: str, default: str = "") -> str:
        return self.values.get(keyword, (default, 1))[0]

    def line(self, keyword: str) -> int:
        return self.values.get(keyword, ("", 1))[1]


def read(data: bytes, pattern: Pattern) -> None:
    pattern.true_cells = True
    found = _sorted_lines(data, pattern)
    _read_rule(found, pattern)
    read_body(found.body, pattern, 1, many_states=True)
    if pattern.bounds and "BOARD" in found.values:
        _place(pattern)
        if pattern.bounds.topology == Topology.PLANE and pattern.rule_override is None:
            _keep_edges_dead(pattern)
    if "SYSTEM" in found.diversities and (added := [name for name in DIVERSITIES if name in found.diversities]):
        cause = f"MCell adds {' and '.join(DIVERSITIES[name] for name in added)} as it runs, and Ferment does not"
        pattern.warn(found.diversities[added[0]], f"{cause}. The run will differ from MCell's.")


def _sorted_lines(data: bytes, pattern: Pattern) -> Lines:
    """As in MCell, a line with no keyword goes on from a description or from cells."""
    found = Lines()
    body = []
    rule = []  # a long one goes on over more lines
    body_lines = 1
    continued = b""
    for number, _, line in lines(data):
        if not line.startswith(b"#") or (continued == b"#D" and line[1:2].isdigit()):
            if not continued:
                raise pattern.error(number, f"{quoted(line.decode())} does not start with a keyword such as #L.")
            line = b"%b %b" % (continued, line)
        if re.match(rb"#L(?![A-Z]{2,}\s)", line):
            body.append(b"\n" * (number - body_lines) + line[2:])
            body_lines, continued = number, b"#L"
        elif match := re.fullmatch(r"#([A-Za-z]+)\s*(.*)", line.decode()):
            keyword, text = match[1].upper(), match[2]
            found.values[keyword] = text, number
            if keyword == "RULE":
                rule.append((text, number))
            elif keyword == "DIV" and (switched_on := re.match(r"(?i)#(\w+).*\bact=1", text)):
                found.diversities[switched_on[1].upper()] = number
            elif match[1] in ("C", "D", "N"):
                continued = b"#D"
                if text:
                    pattern.add_comment(line.decode())
    if rule:
        found.values["RULE"] = "".join(text for text, _ in rule), rule[0][1]
    if not body:
        pattern.warn(number, "the file has no #L line, and so no cells.")
    cells = b"".join(body).partition(b"!")[0]
    if lone := re.search(rb"[a-j](?!\s*[A-X])", cells):  # here, while it is still the letter that the file has
        raise pattern.error(1 + cells.count(b"\n", 0, lone.start()), f"{quoted(lone[0].decode())} is not a state.")
    found.body = cells.translate(TO_RLE)
    return found


def _read_rule(found: Lines, pattern: Pattern) -> None:
    game = re.sub("[^a-z]", "", found.text("GAME", "life").lower())
    keyword = "GOLLY" if "GOLLY" in found.values else "RULE"
    rule, line = found.text(keyword, pattern.rule), found.line(keyword)
    bounds = _bounds(found, pattern)
    states = np.arange(MAX_STATES, dtype=np.uint8)
    is_plain = keyword == "GOLLY" or game in PLAIN_GAMES
    if rule.startswith(HISTORICAL_LIFE):
        if rule.startswith(HISTORICAL_LIFE + ","):
            states[list(MOVED_MARKS)] = list(MOVED_MARKS.values())
        rule = "LifeHistory"
    elif not is_plain and pattern.rule_override is None:
        if game not in FAMILIES:
            cause = f"Ferment cannot run MCell's {quoted(found.text('GAME'))} family."
            raise pattern.error(found.line("GAME"), f"{cause} Pass --rule to use the cells.")
        rule, states = _translated(FAMILIES[game], found, pattern, has_edges=bounds.startswith(":P"))
    set_rule(pattern, rule.partition(":")[0] + bounds if bounds else rule, line)
    if is_plain and not (pattern.marked or pattern.table):
        states[pattern.model.states(pattern.parameters) :] = 1  # MCell saves the ages by which it colours live cells
    pattern.state_map = states


def _bounds(found: Lines, pattern: Pattern) -> str:
    if "BOARD" not in found.values:
        return ""
    if not (sides := re.fullmatch(r"([0-9]+)\s*[xX]\s*([0-9]+)", found.text("BOARD"))):
        raise pattern.error(found.line("BOARD"), f"{quoted(found.text('BOARD'))} is not a board size like 40x30.")
    return f":{'T' if found.text('WRAP') == '1' else 'P'}{sides[1]},{sides[2]}"


def _translated(family: Family, found: Lines, pattern: Pattern, *, has_edges: bool) -> tuple[str, Cells]:
    """Return the rule as Ferment names it, and what each state that is written stands for."""
    if "RULE" not in found.values:
        raise pattern.error(found.line("GAME"), "the file has no #RULE. Add one, or pass --rule to use the cells.")
    cells = Pattern(pattern.name)
    read_body(found.body, cells, 1, many_states=True)
    line = found.line("RULE")
    with at(f"{pattern.name}, line {line}", "Fix it, or pass --rule to use the cells."):
        rule, table, last_state = translate(family, found.text("RULE"), Board(cells.highest_state, has_edges))
    if table:
        inside = {**pattern.search_path.inside, rule: Excerpt(table, pattern.name, line)}
        pattern.search_path = replace(pattern.search_path, inside=inside)
    pattern.exact_bounds = True  # Golly, which enlarges small grids, does not read these families
    return rule, np.arange(MAX_STATES, dtype=np.uint8).clip(0, last_state)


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
    pattern.values = {"rule": Named.of(name, f"{head}\n{counting_table(rule)}")}


def _place(pattern: Pattern) -> None:
    """Centre the cells on the board, rounding the other way than for RLE."""
    assert pattern.bounds
    board = pattern.bounds.size
    x, y = ((room + 1 - used) // 2 for room, used in zip(board, pattern.box.size, strict=True))
    if Box(0, 0, *board).holds(pattern.box.moved(x, y)):
        left, top = top_left(board)
        pattern.position = left + x, top + y
