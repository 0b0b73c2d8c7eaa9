"""What a viewer is told about a world: its title, its story, and which parameters matter most."""

from functools import lru_cache

from ferment.core.model.parameters import Form
from ferment.core.simulation.simulation import Simulation
from ferment.formats.patterns.rle.notes import remarks
from ferment.formats.patterns.viewer_script import without_scripts
from ferment.util.errors import printable, shortened
from ferment.view.prose import opening, paragraphs

MAX_FEATURED = 6  # unless a scenario names them
MAX_COMMENTS = 400  # lines
MAX_SENTENCE, MAX_NOTES, MAX_STORY = 150, 6000, 3000  # characters


def title_of(simulation: Simulation) -> str:
    return printable(simulation.about.title or simulation.model.title)


def sentence_of(simulation: Simulation) -> str:
    """Return one sentence to go under the title: the file's own first, or else the model's."""
    own = notes_of(simulation).partition("\n")[0]
    return opening(own or printable(simulation.model.appearance.sentence_under(simulation.parameters)), MAX_SENTENCE)


def notes_of(simulation: Simulation) -> str:
    """Return what the world's own file says of it, a paragraph to a line, unless that was true of another rule."""
    about, chosen = simulation.about, simulation.chosen_parameters.as_dict().get("rule")
    # In a world that was resumed from a checkpoint, the rule that an event has set counts as chosen.
    by_events = (event.values.get("rule") for event in simulation.script.applied(simulation.generation))
    if about.rule not in (None, chosen) and chosen not in by_events:
        return ""
    return _notes(about.title, about.description, simulation.comments[: MAX_COMMENTS + 1])


@lru_cache(maxsize=4)  # the window asks in every frame
def _notes(title: str, description: str, comments: tuple[str, ...]) -> str:
    authors = [line for line in comments if line.startswith("#O")]  # they go last, as they say least
    left_out = {*authors, *(line for line in comments if line.startswith("#N") and title and title.rstrip("…") in line)}
    text = without_scripts("\n".join(remarks(line for line in comments[:MAX_COMMENTS] if line not in left_out)))
    lines = [line.strip() for line in text.split("\n") if line.strip().casefold() != title.casefold()]
    found = [*description.split("\n"), *paragraphs(lines), *remarks(authors), "…" * (len(comments) > MAX_COMMENTS)]
    return printable(shortened("\n".join(line for line in found if line and line != title), MAX_NOTES))


def story_of(simulation: Simulation) -> str:
    """Return the model's answer to "what am I looking at?"."""
    return printable(shortened(simulation.model.appearance.story_under(simulation.parameters), MAX_STORY))


def featured_parameters(simulation: Simulation) -> list[str]:
    """Return the parameters to show first: the scenario's choice, or else those of its events and of its model."""
    names = simulation.about.featured
    if not names:
        in_events = [name for event in simulation.script.events[:MAX_FEATURED] for name in event.values]
        names = tuple(dict.fromkeys([*in_events, *simulation.model.appearance.featured]))[:MAX_FEATURED]
    settings = simulation.parameters.settings()  # its model may have been edited
    return [name for name in names if name in settings and settings[name].form is not Form.MOUSE]
