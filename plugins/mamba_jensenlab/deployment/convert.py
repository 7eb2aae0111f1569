"""The keys of the original's .ini file, as the values of our config."""

import logging
import re
from pathlib import Path
from typing import Any

import msgspec
import yaml

from mamba.errors import InputError
from mamba.server import Config, merged
from mamba_jensenlab.deployment.index import linked_index
from mamba_jensenlab.deployment.ini import IniFile
from mamba_jensenlab.service.settings import DictionaryFiles
from mamba_jensenlab.service.static import INDEX_PAGE
from mamba_jensenlab.styles import parse_rule

_log = logging.getLogger(__name__)

_OWN_SECTION = "MAMBA-NER"
_TRUE = ("1", "true", "on", "y", "yes")
_LIMITS = {
    "max_http_client": "client_requests",
    "max_http_total": "requests",
    "max_data_client": "client_bytes",
    "max_data_total": "bytes",
    "max_msg_content": "body_bytes",
    "max_msg_header": "header_bytes",
}
_QUEUES = {"main": "parse", "download": "download", "tagging": "tag"}
_QUEUE = re.compile(r"(priority|fifo)\s*(?:;\s*threads\s*=\s*([0-9]{1,4})\s*)?;?", re.IGNORECASE)
_DEFAULT_TYPES = {"proteins": 9606, "chemicals": -1, "wikipedia": -11}
# By section and key, or by section alone.
_REASONS = {
    "SERVER plugins": "Python 2 plugins do not load; the tagger's actions are built in",
    "SERVER auto_restart": "let systemd or Docker restart the server",
    "SERVER wait_on_port": "let systemd or Docker restart the server",
    "SERVER user_database": "settings are not stored for each user",
    "SERVER version": "no Version header is sent",
    "GLOBALS tmp_dir": "stored pages are kept in the state folder",
    "GLOBALS bin_dir": "files are not converted, and no script is run",
    "GLOBALS changelog": "the key is spelt changelog_file",
    "GLOBALS dictionary": "Extract takes its names from the dictionary files",
    "GLOBALS design": "Extract has a page of its own",
    "TYPES": "[STYLES] has no entry with this number",
    "SECURITY": "set MAMBA_ADMIN_TOKEN instead",
    "LOG": "the log goes to standard error; see log.access_file",
    "REWRITE": "leave redirects to a reverse proxy",
    "PROXY": "leave this to a reverse proxy",
    "THREAD-POOLS": "give each queue its threads in [QUEUES]",
    "WATCHDOG": "dead workers are always replaced, and /metrics has the figures",
    "DELAYS": "queues.download.lane_workers bounds the fetches from one host",
    "TRACK": "requests are never kept on disk",
    "SHOW-DEBUG": "see log.level",
}


def read_ini(path: Path, *, with_dictionary: bool = True) -> dict[str, Any]:
    """What a YAML config would hold. Logs each key that is not honoured.

    `with_dictionary` compiles the dictionary files, unless they are compiled already.
    """
    ini = IniFile(path)
    host, port = ini.take("SERVER", "host"), ini.take_number("SERVER", "port", least=0)
    if host and len(host.split()) > 1:
        raise ini.error("SERVER", "host", f"expected one name or address, not {host!r}")
    www_dir = _www_dir(ini)
    plugin = {
        **_user_settings(ini),
        "styles": _styles(ini),
        "java_scripts": ini.take("GLOBALS", "java_scripts"),
        "changelog_file": ini.take_path("GLOBALS", "changelog_file"),
        "www_dir": www_dir,
    }
    values: dict[str, Any] = {
        "host": "127.0.0.1" if not host or host.lower() == "localhost" else host,
        "port": 8080 if port is None else port,
        "limits": _limits(ini),
        "queues": _queues(ini),
        "plugins": {"jensenlab": plugin},
    }
    if idle := ini.take_number("HTTP", "max_wait"):
        values["timeouts"] = {"idle": idle}
    if www_dir and (www_dir / INDEX_PAGE).is_file():
        values["disabled_plugins"] = ["web"]  # Their own front page keeps its place.
    own = _own_settings(ini)
    files = _dictionary_files(ini) if with_dictionary else None
    for section, key in ini.untaken():
        reason = _REASONS.get(f"{section} {key}") or _REASONS.get(section)
        if section == "GLOBALS" and key in DictionaryFiles.__struct_fields__:
            reason = "--dictionary is given"
        _not_honoured(ini, section, key, reason or "this server has no such setting")
    if files:
        plugin["dictionary_files"] = msgspec.structs.asdict(files)
        values["plugins"]["api"] = {"dictionary": linked_index(files)}
    return merged(values, own)


def _not_honoured(ini: IniFile, section: str, key: str, reason: str) -> None:
    _log.warning("%s: [%s] %s is not honoured: %s", ini.path.name, section, key, reason)


def _limits(ini: IniFile) -> dict[str, int]:
    given = {ours: ini.take_number("HTTP", theirs) for theirs, ours in _LIMITS.items()}
    limits = {key: number for key, number in given.items() if number}
    # A body can never be larger than a byte quota.
    defaults, bounds = Config().limits, ("body_bytes", "client_bytes", "bytes")
    limits["body_bytes"] = min(limits.get(key, getattr(defaults, key)) for key in bounds)
    return limits


def _queues(ini: IniFile) -> dict[str, dict[str, int]]:
    queues = {}
    for name in ini.names_in("QUEUES"):
        found = _QUEUE.fullmatch(ini.take("QUEUES", name) or "")
        if not found:
            raise ini.error("QUEUES", name, "expected a value such as `priority; threads=4;`")
        threads = int(found[2] or 0) or int(name == "main")
        if threads:
            queues[_QUEUES.get(name, name)] = {"workers": threads}
        if name not in _QUEUES:
            _not_honoured(ini, "QUEUES", name, "no built-in action uses this queue")
        elif not threads:
            _not_honoured(ini, "QUEUES", name, "it has no threads, so it keeps our default")
        elif found[1].lower() == "fifo":
            _not_honoured(ini, "QUEUES", f"{name} : fifo", "short requests pass bulk work")
    return queues


def _user_settings(ini: IniFile) -> dict[str, object]:
    given = {key: ini.take("USER-SETTINGS", key) or "" for key in ini.names_in("USER-SETTINGS")}
    types = [
        number for key, number in _DEFAULT_TYPES.items() if given.get(key, "").lower() in _TRUE
    ]
    return {"user_settings": given, "entity_types": types}


def _styles(ini: IniFile) -> list[dict[str, str | None]]:
    styles = {}
    for key in ini.names_in("STYLES"):
        if not re.fullmatch("-?[0-9]{1,18}", key):
            raise ini.error("STYLES", key, "a style's key is a whole number, its priority")
        css, rule = ini.take("STYLES", key) or "", ini.take("TYPES", key)
        try:
            if rule:
                parse_rule(rule)
        except InputError as error:
            _not_honoured(ini, "TYPES", key, f"its style is left out, as {error}")
        else:
            styles[int(key)] = {"css": css, "rule": rule}
    return [styles[priority] for priority in sorted(styles)]


def _www_dir(ini: IniFile) -> Path | None:
    given = ini.take_path("SERVER", "www_dir")
    folder = given or Path("www").absolute()
    if folder.is_dir():
        return folder
    if given:
        _not_honoured(ini, "SERVER", "www_dir", f"{given} is not a folder")
    return None


def _dictionary_files(ini: IniFile) -> DictionaryFiles:
    files = {}
    for field in msgspec.structs.fields(DictionaryFiles):
        if path := ini.take_path("GLOBALS", field.name):
            if not path.is_file():
                cause = f"{path} is not a file; a relative path starts at the working directory"
                raise ini.error("GLOBALS", field.name, cause)
            files[field.name] = path
        elif field.required:
            raise ini.error("GLOBALS", field.name, "it is missing; set it, or give --dictionary")
    return DictionaryFiles(**files)


def _own_settings(ini: IniFile) -> dict[str, Any]:
    """Our own keys, with YAML values, in a section that the original ignores."""
    settings = {}
    for key in ini.names_in(_OWN_SECTION):
        try:
            settings[key] = yaml.safe_load(ini.take(_OWN_SECTION, key) or "")
        except (yaml.YAMLError, ValueError, RecursionError):
            raise ini.error(_OWN_SECTION, key, "expected YAML, such as [a, b] or {a: 1}") from None
    return settings
