"""The config section `plugins.jensenlab`. config/default.yaml explains it."""

from pathlib import Path
from typing import Annotated

from msgspec import Meta, field

from mamba.server import Settings
from mamba.store import Bytes, Hours

_BACKGROUNDS = {
    "x >= 0": "#FB8072",
    "x == -1": "#FDB462",
    "x == -2": "#FFFFB3",
    "-24 <= x <= -21": "#D9D9D9",
    "x == -25": "#8DD3C7",
    "x == -26": "#80B1D3",
    "x == -27": "#B3DE69",
    "x == -36": "#80B1D3",
}


class Style(Settings, frozen=True):
    css: str
    rule: str | None = None


class PageLimits(Settings, frozen=True):
    max_bytes: Bytes = 500_000_000
    max_bytes_per_client: Bytes = 100_000_000
    keep_hours: Hours = 168


class DictionaryFiles(Settings, frozen=True):
    entities_file: Path
    names_file: Path
    global_file: Path | None = None
    local_file: Path | None = None


class JensenLabSettings(Settings, frozen=True):
    entity_types: tuple[int, ...] = (9606, -1, -11)
    user_settings: dict[str, int | str] = field(
        default_factory=lambda: {"proteins": 1, "chemicals": 1, "wikipedia": 1}
    )
    styles: tuple[Style, ...] = tuple(
        Style(f"background-color: {colour}; color: black;", rule)
        for rule, colour in _BACKGROUNDS.items()
    )
    java_scripts: str | None = None
    www_dir: Path | None = None
    changelog_file: Path | None = None
    doi_url: str = "https://doi.org/"
    popup_url: str = "http://reflect.ws/popup/fcgi-bin/createPopup.fcgi"
    max_matches: Annotated[int, Meta(gt=0)] = 200_000
    pages: PageLimits = field(default_factory=PageLimits)
    #: Set when the config is an .ini file, so that SIGHUP can compile them again.
    dictionary_files: DictionaryFiles | None = None
