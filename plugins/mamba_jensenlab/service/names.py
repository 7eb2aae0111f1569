"""The actions that look a name up, or echo a setting."""

import sys
from html import escape
from urllib.parse import quote

from mamba.budget import hold
from mamba.errors import InputError
from mamba.server import HttpError, Outcome, Response
from mamba_jensenlab.matching import resolve_name
from mamba_jensenlab.render.entities import resolved_tsv, resolved_xml
from mamba_jensenlab.service.action import Action, small_page
from mamba_jensenlab.service.form import Form

_MAX_NAMES = 100_000
_MAX_NAME_CHARACTERS = 65_535  # No dictionary holds a longer one.
_BYTES_PER_CANDIDATE = 800
_POPUP_ORDER = {9606: 0, 10090: 1}


def _checked(name: str) -> str:
    if len(name) > _MAX_NAME_CHARACTERS:
        raise HttpError(413, f"a name has at most {_MAX_NAME_CHARACTERS:,} characters")
    return name


class ResolveName(Action):
    segment = "ResolveName"
    is_open = True

    def run(self, form: Form) -> Outcome:
        if "name" in form:
            names = [form["name"]]
        elif "names" not in form:
            raise InputError("give the parameter name, or names with one on each line")
        elif max(map(form["names"].count, "\r\n")) > _MAX_NAMES:
            raise HttpError(413, f"names has over {_MAX_NAMES:,} lines")
        else:
            hold("the names", 3 * sys.getsizeof(form["names"]))
            lines = form["names"].removeprefix("\ufeff").replace("\r", "\n").split("\n")
            names = [line for line in lines if line]
        tagger, room = self.plugin.dictionary.tagger, self.plugin.settings.max_matches
        resolved = []
        for name in names:
            resolved.append((name, candidates := resolve_name(tagger, _checked(name))))
            hold("the names' entities", len(candidates) * _BYTES_PER_CANDIDATE)
            if (room := room - len(candidates)) < 0:
                raise HttpError(
                    413, "these names mean too many entities (plugins.jensenlab.max_matches)"
                )
        if form.get("format") == "xml":
            return self.xml_reply(resolved_xml(resolved), "text/xml")
        return self.reply(resolved_tsv(resolved))


class GetPopup(Action):
    segment = "GetPopup"
    is_open = True

    def run(self, form: Form) -> Outcome:
        name = _checked(form.required("name"))
        candidates = resolve_name(self.plugin.dictionary.tagger, name)
        if not candidates:
            notice = f"<p>The dictionary does not have the name {escape(name)}.</p>"
            return self.reply(small_page("Unknown name", notice), "text/html")
        ordered = sorted(candidates, key=lambda each: _POPUP_ORDER.get(each.type, 2))
        items = "+".join(quote(f"{each.type}.{each.identifier}", safe=":") for each in ordered)
        return Response(
            status=303, headers={"Location": f"{self.plugin.settings.popup_url}?{items}"}
        )


class GetHead(Action):
    segment = "GetHead"

    def run(self, form: Form) -> Outcome:
        if not self.plugin.settings.java_scripts:
            raise HttpError(404, "no snippet is configured (plugins.jensenlab.java_scripts)")
        return self.reply(self.plugin.settings.java_scripts)


class GetHeader(GetHead):
    segment = "GetHeader"


class GetUserSettings(Action):
    segment = "GetUserSettings"

    def run(self, form: Form) -> Outcome:
        settings = self.plugin.settings.user_settings
        return self.reply("".join(f"{name}\t{value}\n" for name, value in settings.items()))
