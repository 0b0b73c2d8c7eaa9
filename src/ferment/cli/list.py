from ferment.cli.terminal import show
from ferment.formats.documents.scenario import parse_scenario
from ferment.formats.documents.sweep import read_sweep
from ferment.formats.library import built_in, describe
from ferment.models.cellwise.files import built_in_models, read_model
from ferment.models.life.rules.notation.names import ALL_RULES
from ferment.models.life.rules.tables.finding import built_in_tables
from ferment.models.life.rules.tables.rule_file import read_table


def list_built_ins() -> None:
    """Show the built-in scenarios, models, patterns, sweeps and rule names."""
    scenarios = built_in("scenarios").items()
    sections = {
        "Scenarios (ferment NAME)": {
            name: parse_scenario(path.read_bytes(), path).description for name, path in scenarios
        },
        "Models (ferment NAME, or ferment new FILE.glsl --from NAME)": {
            name: read_model(path).appearance.story.partition(". ")[0].rstrip(".") + "."
            for name, path in built_in_models().items()
        },
        "Patterns (ferment NAME)": {name: describe(path) for name, path in built_in("patterns").items()},
        "Sweeps (ferment sweep NAME --out DIR)": {
            name: read_sweep(path).description for name, path in built_in("sweeps").items()
        },
        "Rules (--rule NAME)": ALL_RULES,
        "Rule tables (--rule NAME)": {
            name: read_table(path.read_text("utf-8")).about.partition(". ")[0] + "."
            for name, path in built_in_tables().items()
        },
    }
    width = max(len(name) for entries in sections.values() for name in entries)
    blocks = [
        "\n".join([title, *(f"  {name:<{width}}  {about}" for name, about in entries.items())])
        for title, entries in sections.items()
    ]
    show("\n\n".join(blocks))
