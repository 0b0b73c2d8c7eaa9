"""The rules that the user has starred. They are stored in the settings."""

from ferment.app.state.settings import MAX_FAVOURITES, Settings, peek_settings, save_settings
from ferment.models.life.rules.notation import parse_rule, rule_text
from ferment.util.errors import BadInput


def canonical_rule(text: str) -> str:
    """Return the standard spelling of a rule. Raises BadInput if the text is no rule."""
    return rule_text(parse_rule(text))


def refresh_favourites(settings: Settings) -> None:
    """Read the favourites from the settings file, which other windows also write. Call it before saving."""
    if stored := peek_settings(canonical_rule):
        settings.favourites[:] = stored.favourites


def set_favourite(settings: Settings, rule: str, is_favourite: bool) -> None:
    refresh_favourites(settings)
    if not is_favourite and rule in settings.favourites:
        settings.favourites.remove(rule)
    elif is_favourite and rule not in settings.favourites:
        if len(settings.favourites) >= MAX_FAVOURITES:
            raise BadInput(f"There can be {MAX_FAVOURITES} favourites. Take the star from another first.")
        settings.favourites.append(rule)
    save_settings(settings)
