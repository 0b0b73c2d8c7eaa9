"""The rows of David Bell's dblife: plaintext with counts, as in 2.3O."""

import re

from ferment.formats.patterns.pattern import Pattern
from ferment.formats.patterns.rle.body import read_body

COUNTED = re.compile(rb"[0-9][.Oo*]|[0-9][a-z]\w*@")
COMMAND = re.compile(rb"[0-9]*+[^0-9.Oo*$\s]")  # such as 4k, which moves its cursor


def has_counts(rows: bytes) -> bool:
    return bool(COUNTED.search(rows, 0, 1 << 20))


def read_rows(rows: bytes, pattern: Pattern, first_line: int) -> None:
    pattern.format = "dblife"
    body = re.sub(rb"(?m)^[ \t]*!.*", b"", rows.replace(b"\n", b"$\n"))  # a comment's line is no row
    read_body(COMMAND.sub(b"", body), pattern, first_line, many_states=False)
