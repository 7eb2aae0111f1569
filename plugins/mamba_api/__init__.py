"""The `api` plugin: tagging, names and entities under `/v1`, and the routes for operations."""

from pathlib import Path
from typing import Annotated

from msgspec import Meta

from mamba.dictionary.live import LiveDictionary
from mamba.server import Plugin, Settings
from mamba_api.annotate import Annotate
from mamba_api.catalog import ManyEntities, SearchEntities
from mamba_api.entities import ENTITY_ROUTES
from mamba_api.ground import Ground
from mamba_api.lookup import Lookup
from mamba_api.openapi import OpenApi
from mamba_api.operations import Health, Metrics, Readiness

__all__ = ["Api"]


class ApiSettings(Settings, frozen=True):
    #: `None` is the starter.
    dictionary: Path | None = None
    max_output_bytes: Annotated[int, Meta(gt=0)] = 256 * 1024 * 1024


class Api(Plugin):
    name = "api"
    handlers = (
        Annotate, Lookup, Ground, SearchEntities, ManyEntities, *ENTITY_ROUTES,
        Health, Readiness, Metrics, OpenApi,
    )  # fmt: skip
    offers = ("dictionary",)
    settings: ApiSettings

    def preload(self) -> None:
        self.dictionary = LiveDictionary(self.settings.dictionary, self.server.state_dir)

    def reload(self) -> None:
        self.dictionary.reload()

    def close(self) -> None:
        self.dictionary.close()
