"""What a model's code is given, as the analysis needs to know it. shaders/cellwise/given.glsl defines the helpers."""

from ferment.models.cellwise.header.reader import Header
from ferment.models.cellwise.language import constants
from ferment.models.cellwise.language.analysis import Environment, Helper
from ferment.models.cellwise.language.syntax import Variable
from ferment.models.cellwise.language.types import BOOL, FLOAT, INT, NAMED, Struct, Type
from ferment.models.cellwise.names import GLSL_TYPES

VARIABLES = {"place": "ivec2", "size": "ivec2", "generation": "int", "background": "vec3"}
# These take the name of a field or a count. Each is given with how its call begins in the shader.
TAKE_A_NAME = {
    "count": "count_by_{}(",
    "count_within": "count_by_{}(",
    "partner": "partner_by(word_of_{},",
    "total": "total_at(total_at_{}",
}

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
    cell = Type("struct", struct=Struct("Cell", {field.name: NAMED[GLSL_TYPES[field.type]] for field in header.fields}))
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
    variables = VARIABLES | {setting.name: setting.type.__name__ for setting in header.settings}
    if header.is_early:
        variables = EARLY_VARIABLES | variables
        for result, listed in EARLY_RESULTS.items():
            helpers |= dict.fromkeys(listed.split(), Helper(NAMED.get(result), 0, 40))
    names: dict[str, Variable | Type] = {name: _variable(name, NAMED[kind]) for name, kind in variables.items()}
    names |= {name: _variable(name, INT, number) for name, number in header.constants.items()}
    return Environment(
        {"Cell": cell, **names}, {name: helpers[name] for name in helpers if name not in header.declared}
    )


def _variable(name: str, kind: Type, number: int | None = None) -> Variable:
    return Variable(name, 0, None, None, 0, kind, None if number is None else constants.flat(number, kind))
