"""The config section `plugins.becalm`."""

from typing import Literal

from msgspec import field

from mamba.outbound import RefusedError, host_of
from mamba.server import Settings

Format = Literal["JSON", "TSV", "BIOC"]


class ServerSettings(Settings, frozen=True):
    url: str
    key: str = "abstracts"


class BeCalmSettings(Settings, frozen=True):
    #: What requests must show as `becalm_key`. Without one, the key is not checked.
    secret: str | None = None
    apikey: str | None = None
    apiurl: str | None = None
    servers: dict[str, ServerSettings] = field(default_factory=dict)
    format: Format = "JSON"
    offsets: Literal["characters", "bytes"] = "characters"
    disambiguate: bool = True
    #: The metaserver voids open requests when this changes, so it is not the release's.
    version: str = "1.0"
    version_changes: str = "First release."

    def __post_init__(self) -> None:
        urls = {"apiurl": self.apiurl} | {name: each.url for name, each in self.servers.items()}
        for name, url in urls.items():
            try:
                if url is not None:
                    host_of(url)
            except RefusedError as error:
                raise ValueError(f"{name}: {error}") from None
