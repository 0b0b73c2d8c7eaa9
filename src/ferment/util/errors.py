"""The failures that a user can cause, and the wording they share."""

import difflib
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

# Control characters but for tab and newline, other line breaks, overrides of direction, and half characters.
UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202d\u202e\ud800-\udfff]")


class FermentError(Exception):
    """Any failure that a user can cause, such as a bad file, a value out of range or a grid too large for the memory.

    Its message is meant to be shown as it is: it names the place, the cause and the way out.

        try:
            world = ferment.load("gun.rle")
        except ferment.FermentError as error:
            print(error)

    Attributes:
        exit_status: What the `ferment` command exits with: 2 for bad input, and 1 for any other failure.
    """

    exit_status = 1


class BadInput(FermentError):
    """A file, option or argument cannot be used as given."""

    exit_status = 2


class BadSetting(BadInput):
    """Bad input that belongs to one named setting, so that a file reader can point at its line."""

    def __init__(self, message: str, name: str = "") -> None:
        super().__init__(message)
        self.name = name


class MissingFile(BadSetting):
    """A setting names a file that is nowhere to be found, so that the window can offer to look for it."""

    file_name = ""


class OutOfRoom(BadInput):
    """The memory, or the driver, cannot hold what was asked for."""

    def __init__(self, cause: str, way_out: str = "") -> None:
        super().__init__(f"{cause} {way_out}".rstrip())
        self.cause = cause


class FermentWarning(UserWarning):
    """The work went on, but not quite as the user may expect: a file seems cut short, say, or a cell is invalid.

    It goes through Python's `warnings`, so it can be silenced or made an error:

        warnings.simplefilter("error", ferment.FermentWarning)
    """


def needs_extra(extra: str, what: str) -> FermentError:
    return FermentError(f'{what} needs the "{extra}" extra. To add it, run: pip install "ferment-automata[{extra}]"')


def warn(message: str) -> None:
    warnings.warn(message, FermentWarning, stacklevel=3)


@contextmanager
def at(place: str, way_out: str = "") -> Iterator[None]:
    """Put a place, such as a file and line, in front of any bad input found inside."""
    try:
        yield
    except BadInput as error:
        raise BadInput(f"{place}: {error} {way_out}".rstrip()) from None


def missing_file_behind(error: BaseException | None) -> str:
    """Return the name of the missing file that led to an error, or nothing if there is another cause."""
    while error and not isinstance(error, MissingFile):
        error = error.__cause__ or error.__context__
    return error.file_name if isinstance(error, MissingFile) else ""


def printable(text: str) -> str:
    """Return a user's text with escapes for what could drive a terminal. All such text goes out through here."""
    return UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def quoted(value: object) -> str:
    text = str(value)
    return '"' + printable(text if len(text) <= 60 else text[:57] + "...").replace("\n", "\\n") + '"'


def shortened(text: str, length: int) -> str:
    """Return a text as it is or, if it is longer, up to the last word that fits and then an ellipsis."""
    return text if len(text) <= length else f"{text[:length].rsplit(' ', 1)[0]}…"


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def likely_meant(word: str, choices: Iterable[str], cutoff: float = 0.75) -> str:
    """A sentence that offers a choice only if the word looks like a slip for it, and not like another name."""
    known = {choice.lower(): choice for choice in choices}
    nearest = difflib.get_close_matches(word.lower(), known, n=1, cutoff=cutoff)
    return f'Did you mean "{known[nearest[0]]}"?' if nearest else ""


def suggest(word: object, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest choice, or lists them when none is near and they are few."""
    known = {choice.lower(): choice for choice in choices}
    if guess := likely_meant(str(word), known.values(), cutoff=0.6):
        return guess
    return f"Choose from: {', '.join(known.values())}." if 0 < len(known) <= 45 else ""
