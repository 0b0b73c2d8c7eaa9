"""What a model's code is given, as the analysis needs to know it. shaders/cellwise/given.glsl defines the helpers."""

from ferment.core.model.fields import Field
from ferment.core.model.parameters import Form
from ferment.models.cellwise.code import shadertoy
from ferment.models.cellwise.header.header import Header
from ferment.models.cellwise.language import constants
from ferment.models.cellwise.language.environment import Environment, Helper
from ferment.models.cellwise.language.syntax import Variable
from ferment.models.cellwise.language.types import BOOL, FLOAT, INT, NAMED, Struct, Type
from ferment.models.cellwise.names import GLSL_TYPES
from ferment.models.cellwise.parameters import glsl_type

VARIABLES = {"place": "ivec2", "size": "ivec2", "generation": "int", "background": "vec3"}
# These take the name of a field, a count or an input. Each is given with how its call begins in the shader.
TAKE_A_NAME = {
    "count": "count_by_{}(",
    "count_within": "count_by_{}(",
    "partner": "partner_by(word_of_{},",
    "total": "total_at(total_at_{}",
    "interpolate": "interpolate_{}(",
    "colour_of": "colour_of_{}(",
    "color_of": "colour_of_{}(",
    "size_of": "size_of_{}(",
}
# These also take an ivec2, under another name, as a model may have overloaded them so itself.
TAKE_AN_OFFSET = {"at": "at_offset", "inside": "inside_offset"}
STROKE = Type("struct", struct=Struct("Stroke", {"weight": FLOAT, "motion": NAMED["vec2"]}))

# A header from before model files also had these.
EARLY_VARIABLES = {"ALL": "uint", "wraps": "bool", "dice_key": "uvec2"}
EARLY_RESULTS = {
    "uint": "spread low_bits count_bits mix32 roll_column roll_row roll wide_down wide_quotient",
    "uvec4": "pick majority count_each",
    "uvec2": "wide_product wide_up",
    "int": "bit_length lowest_bit",
    "bool": "chance wide_less",
    "as its argument": "wrap",
}


def environment(header: Header) -> Environment:
    cell = Type("struct", struct=Struct("Cell", {field.name: _type_of(field) for field in header.fields}))
    look = 20 + 4 * cell.words  # the operations of one look at a neighbour
    helpers = {
        "at": Helper(cell, 2, look),
        "inside": Helper(BOOL, 2, 6),
        "count": Helper(INT, 2, 8 * look),
        "count_within": Helper(INT, 3, look, radius=2),
        "total": Helper(FLOAT, 1, 10),
        "random": Helper(FLOAT, 1, 14),
        "random_shared": Helper(FLOAT, 1, 14),
        "random_at": Helper(FLOAT, 3, 100),
        "claim": Helper(INT, 3, 24),
        "partner": Helper(NAMED["ivec2"], 2, look, radius=1),
    }
    helpers |= _later_helpers(header, look)
    variables = VARIABLES | {name: glsl_type(each) for name, each in header.settings.items() if not each.is_file}
    if header.is_early:
        variables = EARLY_VARIABLES | variables
        for result, listed in EARLY_RESULTS.items():
            helpers |= dict.fromkeys(listed.split(), Helper(NAMED.get(result), 0, 40))
    names: dict[str, Variable | Type] = {name: _variable(name, NAMED[kind]) for name, kind in variables.items()}
    names |= {name: _variable(name, INT, number) for name, number in header.constants.items()}
    if header.brushes:
        names = {"Stroke": STROKE, **names}
    if header.is_shadertoy:
        names = shadertoy.names() | names
        helpers = {name: each._replace(gives_way=True) for name, each in (helpers | shadertoy.helpers(look)).items()}
    helpers = {name: helpers[name] for name in helpers if name not in header.declared}
    for name, setting in header.inputs.items():
        helpers[name] = Helper(NAMED["vec4"], 1, 150) if setting.form is Form.PICTURE else Helper(FLOAT, 1, 40)
    return Environment({"Cell": cell, **names}, helpers)


def _later_helpers(header: Header, look: int) -> dict[str, Helper]:
    """Those that came after the first release, so that a model may have a function of the same name."""
    fields = {field.name: _type_of(field) for field in header.fields}
    sizes = {name: NAMED["ivec2" if each.form is Form.PICTURE else "ivec3"] for name, each in header.inputs.items()}
    helpers = {
        "interpolate": Helper(None, 2, 4 * look + 20, results=fields),
        "convolve": Helper(None, 2, 40, results=fields),
        "colour_of": Helper(NAMED["vec3"], 2, 30),
        "color_of": Helper(NAMED["vec3"], 2, 30),
        "size_of": Helper(None, 1, 1, results=sizes),
    }
    return {name: helper._replace(gives_way=True) for name, helper in helpers.items()}


def _type_of(field: Field) -> Type:
    if field.is_vector:
        return NAMED[f"vec{field.length}"]
    number = NAMED[GLSL_TYPES[field.type]]
    return number.array(field.length) if field.length else number


def _variable(name: str, kind: Type, number: int | None = None) -> Variable:
    return Variable(name, 0, None, None, 0, kind, None if number is None else constants.flat(number, kind))
