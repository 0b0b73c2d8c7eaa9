import json

import pytest

import ferment
from ferment.app.life.favourites import refresh_favourites, set_favourite
from ferment.app.state.settings import (
    Settings,
    load_settings,
    save_settings,
    settings_path,
)


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"{", "not JSON"), (b"\xff\0", "not JSON"), (b"[]", "input should be"), (b'{"theme": "pink"}', "theme"),
     (b'{"width": -1}', "width"), (b'{"version": 5, "new": 1}', "newer")],
)  # fmt: skip
def test_a_damaged_file_is_set_aside(content, cause):
    save_settings(Settings(theme="light"))
    assert load_settings().theme == "light"
    for number in (1, 2):
        settings_path().write_bytes(content)
        with pytest.warns(ferment.FermentWarning, match=f"{cause}.*set aside"):
            assert load_settings() == Settings()
        assert settings_path().with_name(f"settings.unread-{number}.json").read_bytes() == content


def test_two_windows_keep_each_others_favourites():
    first, second = load_settings(), load_settings()
    set_favourite(first, "B2/S", True)
    set_favourite(second, "B36/S23", True)
    assert load_settings().favourites == ["B2/S", "B36/S23"]
    set_favourite(second, "B2/S", False)
    refresh_favourites(first)
    assert first.favourites == ["B36/S23"]


@pytest.mark.parametrize("trails", [False, True])
def test_version_1_had_one_switch_for_all_trails(trails):
    save_settings(Settings())
    settings_path().write_text(json.dumps({"version": 1, "trails": trails}))
    settings = load_settings()
    assert (settings.version, settings.trails, settings.other_trails) == (4, trails, trails)
