"""How the window was left: settings.json in the user's config folder."""

import json
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Annotated

import platformdirs
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, ValidationInfo

from ferment.util.errors import BadInput, warn
from ferment.util.files import atomic_write, make_folder
from ferment.view.palette import PALETTES, THEMES, Look

VERSION = 4
MAX_FAVOURITES = 200
TEXT_SIZES = (0.8, 0.9, 1.0, 1.1, 1.25, 1.5, 1.75, 2.0)
CONTROLS_WIDTHS = (19.0, 40.0)  # the least and the most, in font heights
STATISTICS_WIDTHS = (15.5, 40.0)


def _checked_favourite(text: str, info: ValidationInfo) -> str:
    """Pass a favourite through the reader that `load_settings` was given. Only app/life knows what a rule is."""
    try:
        return info.context(text) if info.context else text
    except BadInput as error:
        raise ValueError(str(error)) from None


class Settings(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)

    version: int = Field(default=VERSION, ge=1)
    theme: str = Field(default=Look.theme, pattern=f"^({'|'.join(THEMES)})$")
    palette: str = Field(default=Look.palette, pattern=f"^({'|'.join(PALETTES)})$")
    glow: bool = Look.glow
    trails: bool = True  # for models that show them by default, such as Life
    other_trails: bool = False  # for other models, whose legends they would blur
    calm: bool = Look.calm
    hexagons: bool = Look.hexagons
    contrast: bool = Look.contrast
    text_size: float = Field(default=1.0, ge=TEXT_SIZES[0], le=TEXT_SIZES[-1])
    caption: bool = True  # whether the title, the generation and the legend stay while the panels are hidden
    has_clicked: bool = False  # the hint shows until both are so
    has_seen_help: bool = False
    recent: list[str] = Field(default_factory=list)
    rule_folders: list[str] = Field(default_factory=list)  # in which the user has located rule tables
    favourites: list[Annotated[str, AfterValidator(_checked_favourite)]] = Field(
        default_factory=list, max_length=MAX_FAVOURITES
    )
    minimap: bool = True
    show_statistics: bool = True
    controls_width: float = Field(default=CONTROLS_WIDTHS[0], ge=CONTROLS_WIDTHS[0], le=CONTROLS_WIDTHS[1])
    statistics_width: float = Field(default=STATISTICS_WIDTHS[0], ge=STATISTICS_WIDTHS[0], le=STATISTICS_WIDTHS[1])
    tab: str = "model"
    width: int = Field(default=0, ge=0, le=1 << 15)  # of the window; 0 leaves it to the display's scale
    height: int = Field(default=0, ge=0, le=1 << 15)

    @property
    def look(self) -> Look:
        return Look(
            self.theme, self.palette, self.glow, self.trails, self.calm, hexagons=self.hexagons, contrast=self.contrast
        )

    def store_look(self, look: Look, *, trails_by_default: bool) -> None:
        self.theme = look.theme
        self.palette = look.palette
        self.glow = look.glow
        if trails_by_default:
            self.trails = look.trails
        else:
            self.other_trails = look.trails
        self.calm = look.calm
        self.hexagons = look.hexagons
        self.contrast = look.contrast


def settings_path() -> Path:
    return platformdirs.user_config_path("ferment", appauthor=False) / "settings.json"


def load_settings(read_rule: Callable[[str], str] | None = None) -> Settings:
    """Read the settings. A file that cannot be used is set aside, with a warning, and never overwritten.

    `read_rule` returns the standard spelling of a favourite, or raises BadInput.
    """
    path = settings_path()
    try:
        stored = json.loads(path.read_bytes())
        if isinstance(stored, dict) and isinstance(stored.get("version"), int) and stored["version"] > VERSION:
            cause = "it is from a newer Ferment"
        else:
            return _upgraded(Settings.model_validate(stored, context=read_rule))
    except (FileNotFoundError, NotADirectoryError):
        return Settings()
    except ValidationError as error:
        first = error.errors()[0]
        cause = ": ".join([*map(str, first["loc"]), first["msg"].lower()])
    except (ValueError, RecursionError):
        cause = "it is not JSON"
    except OSError as error:
        cause = str(error.strerror).lower()
    aside = next(name for n in count(1) if not (name := path.with_name(f"settings.unread-{n}.json")).exists())
    try:
        path.rename(aside)
        warn(f"{path} cannot be used ({cause}). It is set aside as {aside.name}, and the defaults apply.")
    except OSError:
        warn(f"{path} cannot be used ({cause}). The defaults apply.")
    return Settings()


def peek_settings(read_rule: Callable[[str], str] | None = None) -> Settings | None:
    """Return the settings as they are stored now, or None. If the file is damaged, `load_settings` will say so."""
    try:
        return Settings.model_validate(json.loads(settings_path().read_bytes()), context=read_rule)
    except (OSError, ValueError, RecursionError):
        return None


def stored_rule_folders() -> tuple[Path, ...]:
    return tuple(map(Path, (peek_settings() or Settings()).rule_folders))


def _upgraded(settings: Settings) -> Settings:
    if settings.version == 1:  # it had one switch for all trails
        settings.other_trails = settings.trails
    settings.version = VERSION
    return settings


def save_settings(settings: Settings) -> None:
    make_folder(settings_path().parent)
    with atomic_write(settings_path(), text=True) as file:
        file.write(json.dumps(settings.model_dump(), indent=2) + "\n")  # pydantic refuses some file names
