"""The GLSL of the helpers and names that follow from a model's header. shaders/cellwise/names.glsl is an example."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ferment.core.model.fields import Field
from ferment.core.model.parameters import Form
from ferment.models.cellwise.gpu.glsl import as_amount, as_vec4, member
from ferment.models.cellwise.gpu.totals import count_indices
from ferment.models.cellwise.header.shadertoy import MAIN_IMAGE
from ferment.models.cellwise.names import own, type_of
from ferment.models.cellwise.parameters import glsl_type

if TYPE_CHECKING:
    from ferment.models.cellwise.model import CellModel

COUNTERS = """\
int has_{name}(int dx, int dy, {type} wanted) {{ return int(inside(dx, dy) && at(dx, dy).{name} == wanted); }}
int count_by_{name}({type} wanted) {{ return AROUND(has_{name}, wanted); }}
int count_by_{name}({type} wanted, int radius) {{
    int found = 0;
    SQUARE(dx, dy, radius) found += dx == 0 && dy == 0 ? 0 : has_{name}(dx, dy, wanted);
    return found;
}}"""
INTERPOLATION = """\
{type} interpolate_{name}(vec2 offset) {{
    ivec2 first = ivec2(floor(offset));
    vec2 share = offset - floor(offset);
    {type} upper = mix(at_offset(first).{name}, at_offset(first + ivec2(1, 0)).{name}, share.x);
    {type} lower = mix(at_offset(first + ivec2(0, 1)).{name}, at_offset(first + 1).{name}, share.x);
    return mix(upper, lower, share.y);
}}"""
PICTURE = """\
uniform sampler2D items_of_{name};
uniform ivec2 shape_of_{name};
ivec2 size_of_{name}() {{ return shape_of_{name}; }}
vec4 {name}(vec2 uv) {{ return pixel_of(items_of_{name}, shape_of_{name}, uv); }}"""
ARRAY = """\
uniform sampler2D items_of_{name};
uniform ivec3 shape_of_{name};
ivec3 size_of_{name}() {{ return shape_of_{name}; }}
float {name}(int i, int j, int k) {{ return number_of(items_of_{name}, shape_of_{name}, ivec3(i, j, k)); }}
float {name}(int i, int j) {{ return {name}(i, j, 0); }}
float {name}(int i) {{ return {name}(i, 0, 0); }}"""
MAIN_IMAGE_PHASE = "run_main_image"


def names_text(model: "CellModel") -> str:
    """What comes before the model's own code."""
    header = model.header
    lines = [COUNTERS.format(name=own(each.name), type=type_of(each)) for each in model.stored if not each.is_array]
    lines += [f"const int word_of_{own(field.name)} = {words[0]};" for field, words in model.layout.words.items()]
    lines += [f"const int {own(state)} = {number};" for state, number in header.constants.items()]
    lines += [f"const int total_at_{own(count)} = {index};" for count, index in count_indices(model).items()]
    for name, setting in header.settings.items():
        if setting.is_file:
            lines.append((PICTURE if setting.form is Form.PICTURE else ARRAY).format(name=own(name)))
        else:
            lines.append(f"uniform {glsl_type(setting)} {own(name)};")
    lines += _of_named_fields(model)
    if header.is_shadertoy:
        lines.append(f"vec4 first_as_vec4(Cell me) {{ return {as_vec4(model.fields[0])}; }}")
    return "\n".join(lines) + "\n"


def main_image_phase(first: Field) -> str:
    """What comes after the code of a Shadertoy buffer: the phase that calls it."""
    value = f"{type_of(first)}({'drawn_colour' if first.is_float else 'round(drawn_colour.x)'})"
    call = f"vec4 drawn_colour = vec4(0.0); {own(MAIN_IMAGE)}(drawn_colour, FRAG_COORD.xy);"
    return f"void {MAIN_IMAGE_PHASE}(inout Cell me) {{ {call} {member(first)} = {value}; }}\n"


def _of_named_fields(model: "CellModel") -> Iterator[str]:
    """interpolate, convolve and colour_of, for those fields that the code names in them."""
    code = model.code
    fields = {field.name: field for field in model.fields}
    for row, field in enumerate(model.fields):
        if field.name in code.named_in("interpolate"):
            yield INTERPOLATION.format(name=own(field.name), type=type_of(field))
        if field.name in code.named_in("colour_of", "color_of"):
            yield from _colour_of(field, row)
    for number, convolution in enumerate(code.convolutions):
        field = fields[convolution.field]
        parts = ", ".join(f"convolved(sums{number}, {component})" for component in range(field.cell_numbers))
        yield f"uniform usampler2D sums{number};"
        yield f"{type_of(field)} convolved{number}() {{ return {type_of(field)}({parts}); }}"


def _colour_of(field: Field, row: int) -> Iterator[str]:
    name = f"colour_of_{own(field.name)}"
    if field.states:
        yield f"vec3 {name}(int state) {{ return on_ground(table_entry({row}, state)); }}"
        return
    ends = "vec2({:.9e}, {:.9e})".format(*(field.range or (0, 1)))
    yield f"vec3 {name}(float value) {{ return on_ground(along_scale({row}, value, {ends})); }}"
    if field.is_vector or field.type == "int64":
        yield f"vec3 {name}({type_of(field)} value) {{ return {name}({as_amount(field, 'value')}); }}"
