"""Turning marked-up text into plain text, block by block."""


def collapsed(text: str) -> str:
    """Only the white space of the markup: no-break and thin spaces are the author's."""
    for layout in "\t\r\n\f":
        text = text.replace(layout, " ")
    while "  " in text:  # Each round halves every run, and makes no object for each.
        text = text.replace("  ", " ")
    return text.strip()


class Blocks:
    """Gathers runs of inline text into the named parts that `Document.from_sections` takes."""

    def __init__(self) -> None:
        self.parts: list[tuple[str, str]] = []
        self._pieces: list[str] = []

    def add(self, text: str | None) -> None:
        if text:
            self._pieces.append(text)

    def end_word(self) -> None:
        if self._pieces and self._pieces[-1][-1].isalnum():
            self._pieces.append(" ")

    def end_block(self, name: str) -> None:
        if text := collapsed("".join(self._pieces)):
            self.parts.append((name, text))
        self._pieces.clear()
