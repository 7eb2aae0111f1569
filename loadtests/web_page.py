"""Frame times while someone types into, and scrolls through, a 100 KB article in the web page.

The baseline is the same text, untagged, in a page that has only a text box and a paragraph.
"""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path

import click
from playwright.sync_api import Page, expect

from loadtests.inputs import abstracts
from loadtests.server_process import Client, dictionary_option, running_server
from tests.plugins.chromium import chromium

_BARE_PAGE = """<textarea id="text" spellcheck="false" style="width: 90%; height: 100px"></textarea>
<p id="reader" style="height: 72vh; overflow: auto; white-space: pre-wrap; line-height: 2"></p>"""
_RECORD_FRAMES = """() => {
  const times = window.frameTimes = [];
  let last;
  requestAnimationFrame(function onFrame() {
    const now = performance.now();
    if (last) times.push(now - last);
    last = now;
    if (times === window.frameTimes) requestAnimationFrame(onFrame);
  });
}"""
_SCROLL = """async reader => {
  reader.scrollIntoView();
  for (let before = -1; reader.scrollTop > before; await new Promise(requestAnimationFrame)) {
    before = reader.scrollTop;
    reader.scrollTop += 120;
  }
}"""
_LONG_FRAME_MS = 50
_KEY_MS = 100
# Long enough for the page to tag the text again and redraw it.
_PAUSE_MS = 600


def _article(size: int) -> str:
    return "\n\n".join(abstracts()[: size // 100])[:size]


def _type(page: Page) -> None:
    page.focus("#text")
    page.keyboard.press("Control+Home")
    for words in ("TP53 and ", "aspirin in ", "asthma of ", "the lung. ") * 2:
        page.keyboard.type(words, delay=_KEY_MS)
        page.wait_for_timeout(_PAUSE_MS)


def _scroll(page: Page) -> None:
    page.locator("#reader").evaluate(_SCROLL)


def _frames(page: Page, action: Callable[[Page], None]) -> list[float]:
    page.evaluate(_RECORD_FRAMES)
    action(page)
    return sorted(page.evaluate("frameTimes"))


def _p95(frames: list[float]) -> float:
    return frames[len(frames) * 95 // 100]


def _described(frames: list[float]) -> str:
    long_frames = sum(frame > _LONG_FRAME_MS for frame in frames)
    return (
        f"95th percentile {_p95(frames):.0f} ms, worst {frames[-1]:.0f} ms, "
        f"{long_frames} of {len(frames)} frames over {_LONG_FRAME_MS} ms"
    )


@click.command(help=__doc__)
@dictionary_option
@click.option("--characters", default=100_000, show_default=True)
def main(dictionary: Path, characters: int) -> None:
    text = _article(characters)
    with running_server(dictionary) as server, chromium() as browser:
        found = json.loads(Client(server.port).call("/v1/annotate", {"text": text}))
        names = list({each["start"]: each["text"] for each in found["annotations"]}.values())
        bare, page = browser.new_page(), browser.new_page()
        bare.set_content(_BARE_PAGE)
        bare.locator("#reader").evaluate("(reader, text) => { reader.textContent = text }", text)
        page.goto(server.url)
        for each in (bare, page):
            each.locator("#text").evaluate("(box, text) => { box.value = text }", text)

        started = time.perf_counter()
        page.click("#find")
        expect(page.locator("#results")).to_be_visible(timeout=60_000)
        seconds = time.perf_counter() - started
        if page.locator("mark").all_text_contents() != names:
            sys.exit("the highlights are not the names that /v1/annotate reports")
        print(f"all {len(names):,} names in {len(text):,} characters shown in {seconds:.2f} s")

        for name, action in (("typing", _type), ("scrolling", _scroll)):
            ours, baseline = _frames(page, action), _frames(bare, action)
            print(f"{name}: {_described(ours)}")
            print(f"  baseline: {_described(baseline)}")
            print(f"  ratio at the 95th percentile: {_p95(ours) / _p95(baseline):.2f}")


if __name__ == "__main__":
    main()
