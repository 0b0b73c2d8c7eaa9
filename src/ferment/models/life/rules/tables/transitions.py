"""The @TABLE section of a .rule file: variables, and transitions of which the first that matches counts."""

import re
from collections.abc import Iterable
from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ferment.models.life.rules.rule import MAX_STATES
from ferment.models.life.rules.tables import symmetries
from ferment.models.life.rules.tables.merging import TooLarge, first_matches
from ferment.models.life.rules.tables.table import MAX_BRANCHES, MAX_TREES, Line, TableError, Trees
from ferment.util.errors import quoted, suggest

MAX_WRITTEN_OUT = 20_000_000  # transitions, with their variables and symmetries written out, times the states
HEADINGS = ("n_states", "neighborhood", "symmetries")
HEADING = re.compile(r"(?i)(n_states|neighbou?rhood|symmetries)\s*:\s*(.*)")
VARIABLE = re.compile(r"(?i)var\s+([^\s={},]+)\s*=?(.*)")
ENTRY = re.compile(r"\{[^{}]*\}|[^\s,;]+")
ENTRY_IN_GOLLY = re.compile(r"[^\s,]+")
NUMBER = re.compile(r"\+?([0-9]{1,9})(?![0-9])(.*)")  # Golly reads the digits, and passes over the rest

States = tuple[int, ...]


class Transition(NamedTuple):
    line: int
    entries: list[States | str]  # the inputs and the output. A name is a variable that stands more than once
    bound: dict[str, States]  # those variables, with the one that changes fastest first


def read(lines: list[Line], first_line: int) -> Trees:
    reader = Reader()
    for number, text in lines:
        reader.take(number, text)
    reader.require_headings(lines[-1][0] if lines else first_line)
    inputs = symmetries.INPUTS[reader.neighbourhood]
    stays = Transition(first_line, ["", *[tuple(range(reader.states))] * (len(inputs) - 1), ""], {})
    transitions = [*reader.transitions, stays._replace(bound={"": tuple(range(reader.states))})]
    _require_few(transitions, reader.symmetry, reader.states)
    try:
        levels, roots = first_matches(*_written_out(transitions, reader.symmetry, reader.states))
    except TooLarge:
        cause = f"this table would pass the limit of {MAX_BRANCHES:,} branches in {MAX_TREES:,} decision trees"
        raise TableError(first_line, f"{cause}. Use fewer states, or fewer different sets of them.") from None
    return Trees(inputs, levels, roots, reader.neighbourhood == "hexagonal", tuple(reader.strays))


class Reader:
    def __init__(self) -> None:
        self.states = 0
        self.neighbourhood = ""
        self.symmetry = ""  # as in Golly, the last one counts for all
        self.transitions: list[Transition] = []
        self.strays: list[Line] = []
        self._variables: dict[str, States] = {}

    def take(self, line: int, text: str) -> None:
        if heading := HEADING.fullmatch(text):
            self._heading(line, heading[1].lower(), heading[2].strip())
            return
        self.require_headings(line)
        if variable := VARIABLE.fullmatch(text):
            self._variables[variable[1]] = self._set(line, variable[2])
        else:
            self.transitions.append(self._transition(line, text))

    def require_headings(self, line: int) -> None:
        given = self.states, self.neighbourhood, self.symmetry
        if missing := [f'"{name}:"' for name, value in zip(HEADINGS, given, strict=True) if not value]:
            raise TableError(line, f"a table must begin with {' and '.join(missing)}.")

    def _heading(self, line: int, name: str, value: str) -> None:
        if name == "symmetries":
            if not self.neighbourhood:
                raise TableError(line, '"neighborhood:" must come before "symmetries:".')
            self.symmetry = _one_of(line, value, symmetries.OFFERED[self.neighbourhood], "symmetries")
        elif name == "n_states":
            states = self._number(line, value)
            if states is None or not 2 <= states <= MAX_STATES:
                raise TableError(line, f"n_states must be from 2 to {MAX_STATES}, not {quoted(value)}.")
            if states < self.states and (self.transitions or self._variables):
                raise TableError(line, "n_states cannot be lowered below a variable or a transition.")
            self.states = states
        elif (neighbourhood := _one_of(line, value, symmetries.INPUTS, "neighborhood")) != self.neighbourhood:
            if self.transitions:
                raise TableError(line, "the neighborhood cannot change below a transition.")
            self.neighbourhood = neighbourhood
            self.symmetry = self.symmetry if self.symmetry in symmetries.OFFERED[neighbourhood] else ""

    def _number(self, line: int, word: str) -> int | None:
        if not (match := NUMBER.fullmatch(word)):
            return None
        self._pass_over(line, match[2])
        return int(match[1])

    def _pass_over(self, line: int, text: str) -> None:
        if text.strip():
            self.strays.append((line, text.strip()))

    def _set(self, line: int, text: str) -> States:
        """In the order written, with none twice."""
        words = re.findall(r"\+?[0-9][^\s={},]*|[^\s={},;]+", text)  # as in Golly, "1;2" is the state 1
        found = dict.fromkeys(state for word in words for state in self._word(line, word))
        if not found:
            raise TableError(line, "a variable needs some states, as in var a={0,1,2}.")
        return tuple(found)

    def _word(self, line: int, word: str) -> States:
        if word in self._variables:
            return self._variables[word]
        if (state := self._number(line, word)) is None:
            raise TableError(line, f"{quoted(word)} is neither a state nor a variable that stands above it.")
        if state >= self.states:
            raise TableError(line, f"there is no state {state}: they run from 0 to {self.states - 1}.")
        return (state,)

    def _entries(self, line: int, text: str) -> list[str]:
        wanted = len(symmetries.INPUTS[self.neighbourhood]) + 1
        words = ENTRY.findall(text)
        if len(words) == wanted:
            return words
        is_compact = self.states <= 10 and "," not in text and re.match(f"[0-9]{{{wanted}}}", text)  # a digit each
        if is_compact and (len(text) == wanted or not self._variables):
            self._pass_over(line, text[wanted:])
            return list(text[:wanted])
        entries = list(ENTRY_IN_GOLLY.finditer(text))
        if len(entries) < wanted or "{" in text[: entries[wanted - 1].end()]:
            entries = list(ENTRY.finditer(text))
        if len(entries) < wanted:
            count = len(text) if text.isdecimal() and self.states <= 10 else len(entries)
            cause = f"a transition of the {self.neighbourhood} neighborhood has {wanted} entries"
            raise TableError(line, f"{cause}, and {quoted(text)} has {count}.")
        self._pass_over(line, text[entries[wanted - 1].end() :].lstrip(", "))
        return [entry[0] for entry in entries[:wanted]]

    def _transition(self, line: int, text: str) -> Transition:
        words = self._entries(line, text)
        bound = {name: self._variables[name] for name in sorted(set(words) & self._variables.keys())}
        bound = {name: states for name, states in bound.items() if words.count(name) > 1}
        entries = [
            word if word in bound else self._set(line, word) if word[0] == "{" else self._word(line, word)
            for word in words
        ]
        if words[-1] not in bound and len(entries[-1]) > 1:
            raise TableError(line, f"the new state {quoted(words[-1])} must be a number, or stand among the inputs.")
        return Transition(line, entries, bound)


def _one_of(line: int, value: str, choices: Iterable[str], what: str) -> str:
    known = {choice.lower(): choice for choice in choices}
    if value.lower() not in known:
        raise TableError(line, f"Ferment has no {what} {quoted(value)} here. {suggest(value, known.values())}")
    return known[value.lower()]


def _require_few(transitions: list[Transition], symmetry: str, states: int) -> None:
    most = MAX_WRITTEN_OUT // states
    count = 0
    for line, entries, bound in transitions[:-1]:
        count += prod(map(len, bound.values())) * symmetries.count_orders(symmetry, entries[1:-1])
        if count > most:
            cause = f"written out, the table has {count:,} transitions by here, and with {states} states the limit is"
            raise TableError(line, f"{cause} {most:,}. A variable that stands twice in a line multiplies it.")


def _written_out(
    transitions: list[Transition], symmetry: str, states: int
) -> tuple[NDArray[np.bool_], NDArray[np.int32], NDArray[np.int32]]:
    """As `first_matches` takes them. Set number s is the state s alone."""
    numbers: dict[States, int] = {(state,): state for state in range(states)}
    inputs = []
    outputs = []
    for _, entries, bound in transitions:
        grids = np.meshgrid(*reversed(bound.values()), indexing="ij")
        values = {name: grid.ravel() for name, grid in zip(reversed(bound), grids, strict=True)}
        rows = np.empty((prod(map(len, bound.values())), len(entries)), np.int32)
        for place, entry in enumerate(entries):
            rows[:, place] = values[entry] if isinstance(entry, str) else numbers.setdefault(entry, len(numbers))
        orders = np.pad(symmetries.orders(symmetry, entries[1:-1]) + 1, ((0, 0), (1, 0)))  # the cell itself stays first
        inputs.append(rows[:, orders].reshape(-1, len(entries) - 1))
        outputs.append(rows[:, -1].repeat(len(orders)))
    sets = np.zeros((len(numbers), states), np.bool_)
    for members, number in numbers.items():
        sets[number, list(members)] = True
    return sets, np.concatenate(inputs), np.concatenate(outputs)
