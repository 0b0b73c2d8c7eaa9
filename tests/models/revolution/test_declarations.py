"""To rewrite the generated shader: python -m tests.models.revolution.test_declarations"""

from ferment.models.revolution.fields import EVENT_COUNTS
from ferment.models.revolution.gpu.layout import declarations
from ferment.models.revolution.terms import CellEvent
from tests.support import ROOT

GENERATED = ROOT / "shaders/revolution/lib/declarations.glsl"


def test_the_shaders_have_the_current_declarations():
    assert GENERATED.read_text() == declarations()


def test_each_event_is_counted_under_its_own_name():
    assert [statistic.name for statistic in EVENT_COUNTS] == [event.name.lower() for event in CellEvent]


if __name__ == "__main__":
    GENERATED.write_text(declarations())
