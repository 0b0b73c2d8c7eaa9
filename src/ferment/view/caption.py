"""The generation and the legend, written on a picture."""

from functools import lru_cache

from PIL import Image, ImageDraw, ImageFont

from ferment.core.simulation.simulation import Simulation
from ferment.util.errors import printable
from ferment.view.palette import Colour, Look, rgb

TEXT = {"dark": "dfe5ee", "light": "1b222d"}
MIN_HEIGHT = 11  # of the letters, in pixels
LINES_IN_PICTURE = 36  # of that height
MAX_SWATCHES = 12
OPACITY = 215
ZEROS = str.maketrans("123456789", "0" * 9)

_font = lru_cache(maxsize=4)(ImageFont.load_default)


def add_caption(picture: Image.Image, simulation: Simulation, look: Look) -> None:
    """Write the generation and the legend in the bottom left corner, on as many lines as they need."""
    side = max(MIN_HEIGHT, min(picture.size) // LINES_IN_PICTURE)
    font = _font(side)
    inks = look.inks_of(simulation)
    swatches = simulation.model.appearance.legend(simulation.parameters)
    words = f"Generation {simulation.generation:,}"
    # Widths are taken with all digits alike, so that the caption keeps still.
    entries: list[tuple[Colour | None, str, float]] = [(None, words, font.getlength(words.translate(ZEROS)))]
    if len(swatches) > 1:
        labels = [(inks[swatch.ink], printable(swatch.label)) for swatch in swatches[:MAX_SWATCHES]]
        entries += [(ink, label, 1.2 * side + font.getlength(label)) for ink, label in labels]
    if (more := len(swatches) - MAX_SWATCHES) > 0:
        entries.append((None, f"and {more} more", font.getlength(f"and {more} more")))

    places = []
    x, line = float(side), 0
    for *_, width in entries:
        if x > side and x + width > picture.width - side:
            x, line = side, line + 1
        places.append((x, line))
        x += width + side
    right = max(x + entry[2] for (x, _), entry in zip(places, entries, strict=True))
    top = picture.height - side * (1.5 * line + 2.4)

    pen = ImageDraw.Draw(picture, "RGBA")
    ground = (*_bytes(inks["empty"]), OPACITY)
    pen.rounded_rectangle((side / 2, top, right + side / 2, picture.height - side / 2), side / 3, ground)
    for (x, line), (ink, label, _) in zip(places, entries, strict=True):
        y = top + side * (1.5 * line + 0.95)
        if ink:
            pen.rectangle((x, y - 0.4 * side, x + 0.8 * side, y + 0.4 * side), _bytes(ink))
        pen.text((x + (1.2 * side if ink else 0), y), label, _bytes(rgb(TEXT[look.theme])), font, "lm")


def _bytes(colour: Colour) -> tuple[int, ...]:
    return tuple(round(255 * part) for part in colour)
