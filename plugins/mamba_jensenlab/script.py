"""The snippet that goes into the head of a tagged page."""

from html import escape

from mamba.files import open_text


def load_script(location: str) -> str:
    """A URL becomes a script tag. Anything else names a file that holds the snippet."""
    if location.lower().startswith(("http://", "https://")):
        return f'<script type="text/javascript" src="{escape(location)}"></script>'
    with open_text(location) as stream:
        return stream.read()
