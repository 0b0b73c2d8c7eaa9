"""What a model's code is given, a line each, for the editor to list and insert. docs/models.md says more."""

from typing import NamedTuple

from ferment.core.model.parameters import Form
from ferment.models.cellwise.header.header import Header
from ferment.models.cellwise.names import type_of
from ferment.models.cellwise.parameters import glsl_type


class Given(NamedTuple):
    code: str  # to insert
    meaning: str


NEIGHBOURS = (
    Given("at(dx, dy)", "The cell at that offset; y points down"),
    Given("at(offset)", "The same, for an ivec2"),
    Given("inside(dx, dy)", "False beyond a plane's edge"),
    Given("count(field, value)", "How many of the 8 neighbours have it"),
    Given("count_within(field, value, r)", "The same within a square"),
    Given("interpolate(field, offset)", "Its value between cells, at a vec2"),
    Given("convolve(field, kernel)", "Its weighted mean around the cell"),
    Given("claim(dx, dy, n)", "A claim on a place to move to"),
    Given("partner(field, reach)", "The offset of the cell to swap with"),
)
WORLD = (
    Given("place", "ivec2: where this cell is"),
    Given("size", "ivec2: the grid's size"),
    Given("generation", "int: the one being made"),
    Given("total(name)", "The sum of one of the counts"),
    Given("size_of(name)", "The size of one of the inputs"),
    Given("random(n)", "This cell's nth draw, from 0 up to 1"),
    Given("random_shared(n)", "A draw that all cells share"),
    Given("random_at(dx, dy, n)", "A neighbour's nth draw"),
)
PAINTING = (
    Given("stroke.weight", "In a brush: 1 on its line, 0 at its rim"),
    Given("stroke.motion", "In a brush: how far it moved, a vec2"),
    Given("background", "In colour: the theme's ground"),
    Given("colour_of(field, value)", "In colour: the field's own colour"),
)
SHADERTOY = (
    Given("texelFetch(iChannel0, pixel, 0)", "The output a step ago"),
    Given("texture(iChannel0, uv)", "The same between pixels"),
    Given("iResolution", "vec3: the grid's size"),
    Given("iFrame", "int: the generation being made"),
    Given("iTime", "float: iFrame / 60"),
    Given("iMouse", "vec4: the mouse, and its press"),
)


def listing(header: Header) -> dict[str, tuple[Given, ...]]:
    """By heading. The header's own names come first."""
    own = [Given(f"me.{field.name}", _described(type_of(field), field.help)) for field in header.fields]
    for name, setting in header.settings.items():
        if setting.form is Form.PICTURE:
            own.append(Given(f"{name}(uv)", "vec4: its colour at a vec2 from 0 to 1"))
        elif setting.form is Form.ARRAY:
            own.append(Given(f"{name}(i, j)", "float: a number, by an index for each axis"))
        elif setting.form is not Form.MOUSE:
            own.append(Given(name, _described(glsl_type(setting), setting.help)))
    own += [Given(name, f"The int {number}") for name, number in header.constants.items()]
    return {
        "From the header": tuple(own),
        **({"Shadertoy": SHADERTOY} if header.is_shadertoy else {}),
        "Neighbours": NEIGHBOURS,
        "The world, and chance": WORLD,
        "Brushes and colours": PAINTING,
    }


def _described(kind: str, words: str) -> str:
    return f"{kind}: {' '.join(words.split())}" if words else kind
