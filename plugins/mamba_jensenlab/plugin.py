"""The `jensenlab` plugin: the HTTP actions of the JensenLab tagger."""

from contextlib import suppress

from mamba.dictionary.live import LiveDictionary
from mamba.errors import InputError
from mamba.jobs.sources import DocumentSources
from mamba.outbound import HttpClient
from mamba.server import QueueFull
from mamba.tagger import Index
from mamba_jensenlab.script import load_script
from mamba_jensenlab.service import editing, names, tagging
from mamba_jensenlab.service.changelog_import import import_changelog
from mamba_jensenlab.service.curation import Curation
from mamba_jensenlab.service.mentions import GetMentions
from mamba_jensenlab.service.pages import PageStore
from mamba_jensenlab.service.shared import Service
from mamba_jensenlab.service.static import StaticFiles
from mamba_jensenlab.service.status import GetStatus
from mamba_jensenlab.styles import Styles

__all__ = ["JensenLab"]

_EXPIRY_SECONDS = 600


class JensenLab(Service):
    name = "jensenlab"
    handlers = (
        tagging.GetEntities,
        tagging.GetHtml,
        tagging.GetUri,
        tagging.OpenAnnotation,
        tagging.Extract,
        tagging.ExtractPopup,
        GetMentions,
        names.ResolveName,
        names.GetPopup,
        names.GetHead,
        names.GetHeader,
        names.GetUserSettings,
        editing.AddName,
        editing.AllowName,
        editing.BlockName,
        GetStatus,
        StaticFiles,
    )

    def preload(self) -> None:
        server, settings = self.server, self.settings
        if settings.www_dir and not settings.www_dir.is_dir():
            raise InputError(
                f"config: plugins.jensenlab.www_dir: {settings.www_dir} is not a folder"
            )
        self.styles = Styles(
            dict(enumerate(style.css for style in settings.styles)),
            {number: style.rule for number, style in enumerate(settings.styles) if style.rule},
        )
        self.script = load_script(settings.java_scripts) if settings.java_scripts else ""
        self.dictionary = server.require("dictionary", LiveDictionary)
        self.outbound = server.require("outbound", HttpClient)
        self.sources = server.require("sources", DocumentSources)
        self.curation = Curation(self.dictionary)
        if settings.changelog_file:
            import_changelog(settings.changelog_file, self.curation, server.state_dir)
        self.pages = PageStore(server.state_dir, settings.pages)
        server.call_later(_EXPIRY_SECONDS, self._expire_pages)

    def reload(self) -> None:
        if files := self.settings.dictionary_files:
            from mamba_jensenlab.deployment.index import linked_index

            # By content, as another process may have moved the link already.
            compiled, serving = Index(linked_index(files)), self.dictionary.tagger.index
            if compiled.info["fingerprint"] != serving.info["fingerprint"]:
                self.dictionary.reload()

    def close(self) -> None:
        self.pages.close()

    def _expire_pages(self) -> None:
        self.server.call_later(_EXPIRY_SECONDS, self._expire_pages)
        with suppress(QueueFull):
            self.server.submit("parse", self.pages.expire, client=self.name)
