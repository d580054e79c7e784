"""An account as the page makes it: what the browser stores, and the key file that it saves."""
# mypy: allow-untyped-calls
import json
from contextlib import closing
from typing import Any
from urllib.parse import unquote

from compat_release import Release
from support.browser import ENTER, HOST, Chromium, address_of

NAME = "Phone"


def keep_browser(world: Any, release: Release, site: Any) -> None:
    with closing(Chromium(world.folder / "profile")) as browser:
        browser.reset()
        browser.get(address_of(site))
        browser.type("[name=name]", NAME + ENTER)
        browser.expect("#account", NAME)
        browser.click("#account")
        browser.click("#prefer-confirm")
        [name], [link] = (browser.attributes("#save-key", each) for each in ("download", "href"))
        release.write_lines(f"browser/{name}", unquote(link.split(",")[1]).splitlines())
        storage = json.dumps(browser.run("return {...localStorage}"), indent=0, sort_keys=True)
    release.write_lines("browser/storage.json", [storage.replace(f"{HOST}:{site.port}", "ORIGIN")])


def come_back(browser: Any, release: Release, site: Any) -> None:
    """Opens the account's page, in a browser that holds what the release's page left in it."""
    storage = (release.folder / "browser/storage.json").read_text()
    browser.get(f"{address_of(site)}/healthz")
    browser.run("Object.assign(localStorage, arguments[0])",
                json.loads(storage.replace("ORIGIN", f"{HOST}:{site.port}")))
    browser.get(f"{address_of(site)}/account")
