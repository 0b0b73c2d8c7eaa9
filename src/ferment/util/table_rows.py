"""The rows of a table of numbers, as numpy or a spreadsheet saves it or a person types it."""

import re

DECIMAL_COMMA = re.compile(rb"[-+]?[0-9]+,[0-9]+(?:[eE][-+]?[0-9]+)?")
SEPARATOR_HINT = re.compile(rb'"?sep=.?"?')  # a first line that some programs write for Excel
COMMENT = re.compile(rb"!|#(?![A-Z/0]+[!?]?[,;\t])")  # but no spreadsheet's error, such as #N/A


def split_row(line: bytes, empty: bytes) -> list[bytes]:
    """Split a row into its entries, which keep any decimal comma. `empty` stands for one that has nothing."""
    text = line.replace(b"],", b"").translate(None, b"[]")
    if b'",' in text or b',"' in text:  # commas part the entries, except within quotes
        pieces = text.split(b'"')
        pieces[::2] = [piece.replace(b",", b";") for piece in pieces[::2]]
        text = b"".join(pieces)
    text = text.replace(b'"', b"")
    entries = [entry.strip() or empty for entry in re.split(rb"[;\t]", text)]
    if b";" not in text and b"\t" not in text:
        entries = text.split()
    if b"," in text and not (len(entries) > 1 and all(map(_is_one_number, set(entries)))):
        return [entry.strip() or empty for entry in text.rstrip(b";").split(b",")]
    return entries


def _is_one_number(entry: bytes) -> bool:
    """Whether an entry has no comma, or only a decimal comma, as in most of Europe."""
    return b"," not in entry or bool(DECIMAL_COMMA.fullmatch(entry))
