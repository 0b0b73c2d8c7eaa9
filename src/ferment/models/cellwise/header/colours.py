"""The colours that a header gives to states and parameters, and those that stand in where it gives none."""

import colorsys
import re

from PIL import ImageColor

from ferment.core.document import Entry
from ferment.core.model.appearance import GROUND_INK, Ink
from ferment.core.model.colour_maps import rgb
from ferment.util.errors import BadInput, quoted

DEFAULT_INKS = (  # after Okabe and Ito
    Ink("56b4e9", "0072b2"),
    Ink("e69f00", "d55e00"),
    Ink("2fbf94", "00795a"),
    Ink("f0e442", "9a8f00"),
    Ink("cc79a7", "a8457f"),
)
NEARLY_BLACK = 0.12  # in lightness
PALEST = 0.55  # that shows well on the light theme's ground
# Quoted text and true comments come first, so that a colour is not found inside them.
BARE_COLOUR = re.compile(
    r"""(?m)"[^"\n]*"|'[^'\n]*'|[:,\[][ \t]*(#(?:[0-9a-fA-F]{3}){1,2})(?=[ \t]*(?:[,}\]#]|$))|#.*"""
)


def default_ink(number: int, count: int) -> Ink:
    """Return ink `number` of `count` that can be told apart."""
    if count <= len(DEFAULT_INKS):
        return DEFAULT_INKS[number]
    hue = 0.72 * (1 - number / count)  # from blue to red, as magenta is for invalid cells
    return Ink(_code(hue, 0.62, 0.7), _code(hue, 0.42, 0.7))


def refuse_bare_colours(source: str, file: str) -> None:
    for match in BARE_COLOUR.finditer(source):
        if match[1]:
            line = source.count("\n", 0, match.start()) + 1
            raise BadInput(f'{file}, line {line}: YAML takes {match[1]} for a comment. Put it in quotes: "{match[1]}".')


def read_ink(entry: Entry, *, is_ground: bool) -> Ink | None:
    """Read a state's colour, or its two colours for the dark and the light theme."""
    given = entry.items() if entry.is_list else [entry]
    codes = [each.read(colour_code) for each in given if each.text and not each.is_null]
    if len(codes) > 2:
        raise entry.error(f"give {entry.name} one colour, or two: for the dark theme and for the light.")
    if len(codes) != 1:
        return Ink(*codes) if codes else None
    hue, lightness, saturation = colorsys.rgb_to_hls(*rgb(codes[0]))
    if is_ground:
        return Ink(codes[0], GROUND_INK.light if lightness < NEARLY_BLACK else codes[0])
    if lightness > 1 - NEARLY_BLACK:  # white on black becomes black on white
        return Ink(codes[0], _code(hue, 1 - lightness + NEARLY_BLACK, saturation))
    return Ink(codes[0], _code(hue, PALEST, saturation) if lightness > PALEST else codes[0])


def colour_code(text: str) -> str:
    """Return a user's colour as six hexadecimal digits."""
    try:
        red, green, blue = ImageColor.getrgb(text.strip())  # type: ignore[misc]
        return bytes((red, green, blue)).hex()
    except ValueError:
        raise BadInput(f'{quoted(text)} is no colour. Give one such as "#ff7b29", or orange.') from None


def _code(hue: float, lightness: float, saturation: float) -> str:
    return bytes(round(255 * channel) for channel in colorsys.hls_to_rgb(hue, lightness, saturation)).hex()
