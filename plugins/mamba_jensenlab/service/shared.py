"""What the actions find in their plugin."""

from mamba.dictionary.live import LiveDictionary
from mamba.jobs.sources import DocumentSources
from mamba.outbound import HttpClient
from mamba.server import Plugin
from mamba_jensenlab.service.curation import Curation
from mamba_jensenlab.service.pages import PageStore
from mamba_jensenlab.service.settings import JensenLabSettings
from mamba_jensenlab.styles import Styles


class Service(Plugin):
    """`JensenLab.preload` sets these."""

    settings: JensenLabSettings
    styles: Styles
    script: str
    dictionary: LiveDictionary
    outbound: HttpClient
    sources: DocumentSources
    curation: Curation
    pages: PageStore
