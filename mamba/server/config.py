"""Every setting of the server, with its default. config/default.yaml explains them."""

import ipaddress
import os
import re
from collections.abc import Mapping
from itertools import product
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, field

from mamba.cores import available_cores
from mamba.errors import InputError

Count = Annotated[int, Meta(gt=0)]
Seconds = Annotated[float, Meta(gt=0, le=10**9)]

KIB = 1024
MIB = 1024 * KIB

_ORIGIN = re.compile(r"\*|[a-z][a-z0-9+.-]*://[^/\sA-Z]+")
_HOST = re.compile(r"(\[[0-9a-f:.]{2,45}\]|[-a-z0-9._~]{0,254})(?::[0-9]{0,5})?")


def host_name(authority: str) -> str | None:
    """`Example.org:80` gives `example.org`, and `[::1]` gives `::1`."""
    match = _HOST.fullmatch(authority.lower())
    return match[1].strip("[]").removesuffix(".") if match else None


class Settings(msgspec.Struct, forbid_unknown_fields=True, frozen=True):
    """A section of the config: a msgspec `Struct` that refuses unknown keys by name.

    A field of type `Path` is resolved against the config file's folder.
    """


class Limits(Settings, frozen=True):
    connections: Count = 16384
    client_connections: Count = 1024
    requests: Count = 1024
    client_requests: Count = 64
    jobs: Count = 256
    client_jobs: Count = 32
    bytes: Count = 512 * MIB
    client_bytes: Count = 128 * MIB
    memory: Count = 1024 * MIB
    client_memory: Count = 512 * MIB
    request_memory: Count = 200 * MIB
    disk: Count = 4096 * MIB
    client_disk: Count = 1024 * MIB
    body_bytes: Count = 16 * MIB
    job_body_bytes: Count | None = None
    request_line_bytes: Count = 64 * KIB
    header_bytes: Count = 32 * KIB

    def __post_init__(self) -> None:
        for total, body in product(("client_bytes", "bytes"), ("body_bytes", "job_body_bytes")):
            if getattr(self, total) < (size := getattr(self, body) or 0):
                raise ValueError(f"{total} must be at least {body} ({size})")
        for total in ("client_memory", "memory"):
            if getattr(self, total) < self.request_memory:
                raise ValueError(f"{total} must be at least request_memory ({self.request_memory})")


class Timeouts(Settings, frozen=True):
    idle: Seconds = 75
    header: Seconds = 10
    transfer: Seconds = 30
    min_bytes_per_second: Count = 1024
    request: Seconds = 120
    stream: Seconds = 600
    drain: Seconds = 20


class QueueSettings(Settings, frozen=True):
    workers: Count = 2
    size: Count = 1024
    client_workers: Count | None = None
    lane_workers: Count | None = None
    bulk_every: Count = 8


class LogSettings(Settings, frozen=True):
    level: Literal["debug", "info", "warning", "error"] = "info"
    access: bool = True
    access_file: Path | None = None


_QUEUES: dict[str, dict[str, int]] = {
    "parse": {"workers": 4, "lane_workers": 2},
    "download": {"workers": 32, "client_workers": 16, "lane_workers": 8},
    "tag": {"workers": min(available_cores(), 4) + 1},
    "deliver": {"workers": 16, "client_workers": 8, "lane_workers": 4},
}


class Config(Settings, frozen=True):
    """The server's own settings, as docs/configuration.md lists them."""

    host: Annotated[str, Meta(min_length=1)] = "127.0.0.1"
    port: Annotated[int, Meta(ge=0, le=65535)] = 8201
    state_dir: Path | None = None
    admin_token: str | None = None
    allow_hosts: tuple[str, ...] = ()
    trusted_proxies: tuple[str, ...] = ()
    host_names: tuple[str, ...] = ()
    cors_origins: tuple[str, ...] = ()
    limits: Limits = field(default_factory=Limits)
    timeouts: Timeouts = field(default_factory=Timeouts)
    queues: dict[str, QueueSettings] = field(default_factory=dict)
    log: LogSettings = field(default_factory=LogSettings)
    plugin_folders: tuple[Path, ...] = ()
    disabled_plugins: tuple[str, ...] = ()
    plugins: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for proxy in self.trusted_proxies:
            try:
                ipaddress.ip_network(proxy, strict=False)
            except ValueError:
                raise ValueError(f"trusted_proxies: {proxy!r} is no address or network") from None
        for name in self.host_names:
            if host_name(name) is None:
                raise ValueError(f"host_names: {name!r} is no host name, such as example.org")
        for origin in self.cors_origins:
            if not _ORIGIN.fullmatch(origin):
                raise ValueError(
                    f"cors_origins: {origin!r} is no origin; write it like https://example.org"
                )


S = TypeVar("S")


def merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """`base` with `changes` laid over it, section by section. An empty section changes nothing."""
    result = dict(base)
    for key, value in changes.items():
        below = result.get(key)
        if isinstance(below, Mapping) and isinstance(value, Mapping | None):
            value = merged(below, value or {})
        result[key] = value
    return result


def parse_config(values: Mapping[str, Any], folder: Path) -> Config:
    """Check plain values, from whatever file they came. Relative paths start at `folder`."""
    values = merged({"queues": _QUEUES}, values)
    if isinstance(values["queues"], dict):
        # msgspec would not say which queue is at fault.
        for name, section in values["queues"].items():
            parse_section(section, QueueSettings, folder, f"queues.{name}")
    return parse_section(values, Config, folder)


def parse_section(values: object, shape: type[S], folder: Path, name: str = "") -> S:
    def resolve(kind: type, value: object) -> Path:
        if kind is not Path or not isinstance(value, str | Path):
            raise TypeError(f"Expected a path, got `{type(value).__name__}`")
        return folder / os.path.expanduser(value)  # noqa: PTH111 (pathlib's raises on ~nobody)

    # A section whose keys are all commented out reads as null.
    sections = {
        known.encode_name
        for known in msgspec.structs.fields(shape)  # type: ignore[arg-type]
        if known.default_factory is not msgspec.NODEFAULT or known.default == ()
    }
    if isinstance(values, dict):
        values = {k: v for k, v in values.items() if v is not None or k not in sections}
    try:
        # Not strict, because YAML takes 1e9 for a string.
        return msgspec.convert(
            {} if values is None else values, shape, strict=False, dec_hook=resolve
        )
    except msgspec.ValidationError as error:
        cause, _, where = str(error).partition(" - at `$")
        key = f"{name}{where.rstrip('`')}".lstrip(".")
        cause = cause.replace("Object contains unknown field", "unknown key")
        raise InputError(f"config: {key}: {cause}" if key else f"config: {cause}") from None
