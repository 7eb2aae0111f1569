"""What a person does on the page, and what they see."""

import base64
import csv
import io

from playwright.sync_api import expect

TOKEN = "secret"
ADMIN = {"Authorization": f"Bearer {TOKEN}"}

_DROP = """files => {
  const dataTransfer = new DataTransfer();
  for (const [name, data] of files) {
    dataTransfer.items.add(new File([Uint8Array.from(atob(data), c => c.charCodeAt(0))], name));
  }
  for (const type of ["dragover", "drop"]) {
    document.body.dispatchEvent(new DragEvent(type, {dataTransfer, bubbles: true}));
  }
}"""


class Visitor:
    def __init__(self, page):
        self.page = page
        self._url = None
        self._viewport = page.viewport_size
        #: Exceptions, breaches of the page's own policy, dialogs, and calls to other hosts.
        self.faults = []
        page.on("pageerror", self.faults.append)
        page.on("dialog", lambda dialog: (self.faults.append(dialog.message), dialog.dismiss()))
        page.on("console", lambda line: "Policy" in line.text and self.faults.append(line.text))
        page.on("request", lambda ask: self._url in ask.url or self.faults.append(ask.url))
        self.marks = page.locator("#reader mark")
        self.summary = page.locator("#summary")
        self.error = page.locator("#error")
        self.problems = page.locator("#problems")
        self.details = page.locator("#details")
        self.notice = page.locator("#notice")
        self.names = page.locator("#table tbody th")

    def open(self, url, fragment=""):
        self._url = url
        self.page.goto(f"{url}/{fragment}")
        return self

    def leave(self):
        """Makes the tab as new, and returns the faults since it last was."""
        self.page.unroute_all(behavior="ignoreErrors")
        self.page.evaluate("sessionStorage.clear()")
        self.page.goto("about:blank")
        self.page.set_viewport_size(self._viewport)
        self.page.emulate_media(color_scheme="light")
        faults = self.faults.copy()
        self.faults.clear()
        return faults

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def paste(self, text):
        # Playwright's own `fill` takes seconds for a long text.
        self.page.locator("#text").evaluate("(box, text) => { box.value = text }", text)
        self.page.click("#find")

    def drop(self, files):
        encoded = [[name, base64.b64encode(content).decode()] for name, content in files.items()]
        self.page.evaluate(_DROP, encoded)

    def fetch(self, pmids):
        self.page.fill("#pmids", pmids)
        self.page.press("#pmids", "Enter")

    def sign_in(self, token=TOKEN):
        self.button("Curator sign-in").click()
        self.page.get_by_label("Admin token").fill(token)
        self.page.keyboard.press("Enter")

    def sees(self, *names):
        expect(self.marks).to_have_text(list(names))

    def pick(self, name, query=None):
        """In the open search for an entity."""
        if query is not None:
            self.page.fill("#picker-query", query)
            self.page.keyboard.press("Enter")
            expect(self.page.locator("#picker-results :focus")).to_be_visible()
        self.page.locator("#picker-results button", has_text=name).first.click()

    def download(self, button):
        with self.page.expect_download() as download:
            self.button(button).click()
        return download.value.path().read_text(encoding="utf-8-sig")

    def download_rows(self, button="Download CSV"):
        return list(csv.DictReader(io.StringIO(self.download(button))))

    def fail(self, pattern, times=None):
        """Requests to these addresses get no answer."""
        self.page.route(pattern, lambda route: route.abort(), times=times)

    def clipboard(self):
        return self.page.evaluate("navigator.clipboard.readText()")

    def focused(self):
        return self.page.locator(":focus")
