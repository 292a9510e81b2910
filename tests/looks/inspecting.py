"""Opening pages in one browser tab, and listing what is wrong with each."""

import os
from collections import Counter
from contextlib import suppress
from pathlib import Path

from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import TimeoutError as Timeout

from tests.browsing import LAPTOP, PHONE
from tests.factories import client_of

AXE = """async (options) => {
  const { violations } = await axe.run({ resultTypes: ["violations"], ...options });
  return violations
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .map(({ id, nodes }) => `${id} at ${nodes.slice(0, 3).map((it) => it.target).join(" | ")}`);
}"""
WCAG_22 = {"rules": {"target-size": {"enabled": True}}}
COLOURS = {"runOnly": ["color-contrast", "link-in-text-block"]}
SCROLLING = {"runOnly": ["scrollable-region-focusable"]}
# A page with one of these goes on loading after it has loaded.
IDLE_SCRIPTS = "[src$='copy.js'], [src$='polling.js'], [src$='unsaved.js']"
FETCHING = f"script[type=module]:not({IDLE_SCRIPTS}), [hx-trigger~=load]"
OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
# What is folded away, or happens to lie under a sticky bar, is to be judged too.
UNFOLD = """() => {
  for (const each of document.querySelectorAll("details")) each.open = true;
  for (const each of document.querySelectorAll(".actions")) each.style.position = "static";
}"""
IMAGES = """Promise.allSettled([...document.images].map((each) => {
  each.loading = "eager";
  return each.decode();
}))"""


class Inspector:
    """With DEMEANOR_SCREENSHOTS set to a folder, it saves three pictures of each page there."""

    def __init__(self, context, site):
        self.context, self.site, self.who, self.noted = context, site, None, []
        self.folder, self.names = os.environ.get("DEMEANOR_SCREENSHOTS"), Counter()
        self.tab = context.new_page()
        self._reset()
        self.tab.add_init_script(AXE_SCRIPT)
        self.tab.on("pageerror", lambda error: self.noted.append(f"script error: {error.message}"))
        self.tab.on("console", self._logged)
        self.tab.on("response", self._answered)
        self.tab.on("requestfailed", self._failed)

    def faults(self, page):
        self._sign_in(page.who)
        self.noted = []
        status = self.tab.goto(self.site + page.address).status
        self.noted += [] if status == page.status else [f"status {status}"]
        self._settle()
        return self.faults_on_screen(f"{page.arguments.get('slug', 'site')}-{page.route}")

    def faults_on_screen(self, stem):
        """Of the tab as it is now, with whatever has been logged since it was last asked."""
        self.names[stem] += 1
        tab, name, found = self.tab, f"{stem}-{self.names[stem]}", []
        self._save(name, "light")
        tab.evaluate(UNFOLD)
        found += tab.evaluate(AXE, WCAG_22)
        tab.emulate_media(color_scheme="dark")
        found += [f"dark: {each}" for each in tab.evaluate(AXE, COLOURS)]
        self._save(name, "dark")
        tab.set_viewport_size(PHONE)
        found += [f"phone: {each}" for each in tab.evaluate(AXE, SCROLLING)]
        if excess := tab.evaluate(OVERFLOW):
            found.append(f"phone: scrolls sideways by {excess} px")
        self._save(name, "phone")
        self._reset()
        found, self.noted = found + self.noted, []
        return [f"{name} ({tab.url}): {each}" for each in found]

    def _reset(self):
        self.tab.set_viewport_size(LAPTOP)
        self.tab.emulate_media(color_scheme="light")

    def _sign_in(self, who):
        if who != self.who:
            self.who = who
            self.context.clear_cookies()
            if who:
                session = client_of(who).cookies["sessionid"].value
                self.context.add_cookies(
                    [{"name": "sessionid", "value": session, "url": self.site}]
                )

    def _settle(self):
        if self.tab.locator(FETCHING).count():
            with suppress(Timeout):  # a page that polls for a job is never idle
                self.tab.wait_for_load_state("networkidle", timeout=3000)
        self.tab.evaluate(IMAGES)

    def _save(self, name, look):
        if self.folder:
            self.tab.screenshot(path=Path(self.folder, look, f"{name}.png"), full_page=True)

    def _logged(self, message):
        # A refused request is reported by `_answered`, which knows the page itself from its parts.
        if message.type == "error" and "responded with a status" not in message.text:
            self.noted.append(f"console: {message.text}")

    def _answered(self, response):
        if response.status >= 400 and not response.request.is_navigation_request():
            self.noted.append(f"request: {response.url} gave {response.status}")

    def _failed(self, request):
        # A player drops the rest of a file that it does not need yet, and so does leaving a page.
        if request.failure != "net::ERR_ABORTED":
            self.noted.append(f"request: {request.url} failed with {request.failure}")
