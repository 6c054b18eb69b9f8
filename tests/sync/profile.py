"""A linked browser profile, in which the test plays the user of the options' Library section."""

import json

from selenium.webdriver import Keys
from selenium.webdriver.support.select import Select

from everyday.doing import find, words
from mcp_server.rig import Profile


class SyncProfile(Profile):
    def open_options(self):
        self.user.open_extension_page("options.html")
        self.user.wait(lambda: find(self.user, "#sync-form").is_displayed(), "the library to answer")

    def add(self, site_id, origin=""):
        """The notice, on the options page."""
        place = json.dumps({"site": site_id, "origin": origin}, separators=(",", ":"))
        Select(find(self.user, "#sync-place")).select_by_value(place)
        self.user.run("document.querySelector('#sync-notice').className = ''")
        find(self.user, "#sync-form button").send_keys(Keys.ENTER)  # it moves down when an earlier row arrives
        self.user.wait(lambda: self.user.run("return document.querySelector('#sync-notice:is(.good, .bad)')"), "it", 60)
        return words(self.user, "#sync-notice")

    def await_text(self, text, timeout=30):
        self.user.wait(lambda: text in words(self.user, "#library"), f"“{text}” in the options", timeout)

    def turn_on(self, site, origin=""):
        """Without the page. Gives the account's key."""
        key = self.tell(("sync.add", {"site": site.id, "origin": origin}))
        self.skip_right_of_way()
        return key

    def skip_right_of_way(self):
        """Sync would wait three seconds after any request of the user's, such as the one that names the account."""
        self.ask("test.skip", 3000)

    def standings(self):
        return self.ask("sync.standings")

    def settled(self):
        return self.user.wait(
            lambda: (every := self.standings()) and not any(each["progress"] for each in every) and every, "rounds", 60
        )

    def sync(self, *options, code=0):
        self.skip_right_of_way()
        return self.cli("sync", *options, exit_code=code)

    def skip(self, minutes):
        """The worker's clock moves on, and its alarm rings."""
        self.ask("test.skip", minutes * 60_000)
        self.chrome("alarms", "create", "sync", {"when": 1, "periodInMinutes": 1})
