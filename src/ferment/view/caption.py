"""The generation and the legend, written on a picture."""

from functools import lru_cache

from PIL import Image, ImageDraw, ImageFont

from ferment.core.model.colour_maps import Colour, as_bytes, rgb
from ferment.core.simulation.simulation import Simulation
from ferment.util.errors import printable
from ferment.view.palette import Look

TEXT = {"dark": "dfe5ee", "light": "1b222d"}
MIN_HEIGHT = 11  # of the letters, in pixels
LINES_IN_PICTURE = 36  # of that height
MAX_SWATCHES = 12
BAR_LENGTH = 6  # of a colour bar, in heights of the letters
OPACITY = 215
ZEROS = str.maketrans("123456789", "0" * 9)

_font = lru_cache(maxsize=4)(ImageFont.load_default)


def add_caption(picture: Image.Image, simulation: Simulation, look: Look) -> None:
    """Write the generation and the legend in the bottom left corner, on as many lines as they need."""
    side = max(MIN_HEIGHT, min(picture.size) // LINES_IN_PICTURE)
    font = _font(side)
    inks = look.inks_of(simulation)
    view = look.view_of(simulation)
    swatches = view.swatches
    words = f"Generation {simulation.generation:,}"
    # Widths are taken with all digits alike, so that the caption keeps still.
    entries: list[tuple[list[Colour], str, float]] = [([], words, font.getlength(words.translate(ZEROS)))]
    if len(swatches) > 1:
        labels = [(inks[swatch.ink], printable(swatch.label)) for swatch in swatches[:MAX_SWATCHES]]
        entries += [([ink], label, 1.2 * side + font.getlength(label)) for ink, label in labels]
    if (more := len(swatches) - MAX_SWATCHES) > 0:
        entries.append(([], f"and {more} more", font.getlength(f"and {more} more")))
    if scale := view.scale:
        label = f"{scale.label} {scale.least:.4g} to {scale.most:.4g}"
        entries.append((scale.colours(inks).tolist(), label, (BAR_LENGTH + 0.4) * side + font.getlength(label)))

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
    ground = (*as_bytes(inks["empty"]), OPACITY)
    pen.rounded_rectangle((side / 2, top, right + side / 2, picture.height - side / 2), side / 3, ground)
    for (x, line), (colours, label, _) in zip(places, entries, strict=True):
        y = top + side * (1.5 * line + 0.95)
        length = side * (BAR_LENGTH if len(colours) > 1 else 0.8)
        for number, colour in enumerate(colours):  # each covers the rest of the bar, so that there are no gaps
            pen.rectangle(
                (x + length * number / len(colours), y - 0.4 * side, x + length, y + 0.4 * side), as_bytes(colour)
            )
        pen.text((x + (length + 0.4 * side if colours else 0), y), label, as_bytes(rgb(TEXT[look.theme])), font, "lm")
