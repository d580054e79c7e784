"""The page, in Chromium."""
import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.keys import Keys

from support.harness import wait_until
from support.peer import Peer
from support.table import X_WINS, Table
from support.web import Site


class Browser(webdriver.Chrome):
    def __init__(self, profile):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        for flag in ("headless", "disable-gpu", "disable-quic", "no-first-run", "disable-sync",
                     "disable-background-networking", "disable-component-update", "no-proxy-server",
                     "disable-dev-shm-usage", f"user-data-dir={profile}",
                     "host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"):
            options.add_argument(f"--{flag}")
        if os.geteuid() == 0:
            options.add_argument("--no-sandbox")
        options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
        super().__init__(service=Service(shutil.which("chromedriver")), options=options)

    def texts(self, selector):
        return self.execute_script(
            "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)", selector)

    def count(self, selector):
        return len(self.texts(selector))

    def expect(self, selector, text):
        wait_until(lambda: any(text in found for found in self.texts(selector)),
                   f"{text!r} in {selector}")

    def find(self, selector):
        return self.find_element("css selector", selector)

    def resize(self, width, height):
        self.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": width, "height": height, "deviceScaleFactor": 1, "mobile": False})


@pytest.fixture
def browser(tmp_path):
    with Browser(tmp_path / "profile") as made:
        yield made
        # Script errors and breaches of the policy. Failed fetches are part of the tests.
        assert [entry for entry in made.get_log("browser") if entry["source"] != "network"] == []


@pytest.fixture
def site(world):
    return Site(world)


def test_a_live_game_survives_a_restart_and_leads_to_its_replay(site, browser):
    table = Table(site.server, rated=True, clock={"base_ms": 600000})
    browser.get(site.url)
    browser.expect("#command", f"meadow --server {site.server.address} play graze")
    browser.expect("#rooms", "north 0, south 0")
    table.play("1a")
    browser.expect("#rooms", "north 1, south 0")
    browser.find("#rooms a").send_keys(Keys.ENTER)
    browser.expect("#status", "north played 1a. south (O) to move.")
    table.play("2a")
    browser.expect("#board td", "O, last move")
    assert (browser.count("#board .cell"), browser.count("#board .last")) == (12, 1)
    clock = browser.texts(".turn .clock")
    wait_until(lambda: browser.texts(".turn .clock") != clock, "the clock to run")

    for end in (site.server.stop, site.server.kill):
        end()
        browser.expect("#link", "Reconnecting")
        site.server.start()
        browser.expect("#link", "Live")
    table.reconnect()
    table.play(*X_WINS[2:])
    browser.expect("#status", "north wins by line")
    assert (browser.count("#board .scored"), browser.count("#moves li")) == (3, 5)
    assert browser.texts(".score") == ["score 3", "score 2"]

    browser.find("#replay").click()
    browser.expect("#status", "Move 5 of 5")
    assert browser.current_url == f"{site.url}/games/{table.game_id}"
    browser.find("#slider").send_keys(Keys.HOME, Keys.RIGHT, Keys.RIGHT)
    browser.expect("#status", "Move 2 of 5: south played 2a.")
    assert browser.count("#board [data-label]") == 2
    browser.find("#next").send_keys(Keys.ENTER)
    browser.expect("#moves [aria-current]", "1b")
    browser.find("#play").click()
    browser.expect("#status", "north wins by line")
    browser.find(".brand").click()
    browser.expect("#leaders tr", "1north")


def test_the_time_for_a_move_counts_down_until_the_game_is_aborted(world, browser):
    site = Site(world, settings={"rooms.first_move_timeout": "10m"})
    table = Table(site.server, clock={"move_ms": 600000})
    browser.get(f"{site.url}/watch/{table.room}")
    browser.expect("#facts", "600s a move")
    browser.expect("#move-time", "north has ")
    shown = browser.texts("#move-time")
    wait_until(lambda: browser.texts("#move-time") != shown, "the time to run")
    table.play("1a")
    browser.expect("#move-time", "south has ")
    table.south.ask("abort", **table.ref)
    browser.expect("#status", "Game over: aborted.")
    assert browser.texts("#move-time, .clock") == [""]
    browser.find("#replay").click()
    browser.expect("#status", "Move 1 of 1: north played 1a. Game over: aborted.")
    assert browser.count(".clock") == 0


def test_markup_stays_text_and_a_private_room_needs_its_link(world, site, browser):
    markup = '<img src=x onerror="document.title=1"><script>document.title=1</script>&amp;'
    assert Peer(site.server.port).refusal("hello", version=1, name="<b>x</b>") == "bad_name"
    players = [Peer(site.server.port, name) for name in ("__proto__", "constructor")]
    assert players[0].refusal("play", game="graze", room="<i>") == "bad_name"
    table = Table(site.server, is_private=True, players=players)
    for path in (f"/watch/{table.room}", "/watch/%3Cimg%20src=x%3E"):
        browser.get(site.url + path)
        assert browser.texts("h1") == ["Nothing grows here"]
    browser.get(f"{site.url}/watch/{table.room}?secret={table.secret}")
    browser.expect("#players", "__proto__")
    table.north.ask("say", room=table.room, text=markup)
    browser.expect("#chat", markup)
    assert browser.count("main img, main script") == 0 and table.room in browser.title

    browser.expect("#commands code", "meadow://")
    invite = browser.texts("#commands code")[0].split("'")[1]
    assert world.client(site.server, "east", "--json", "watch", invite).expect("state")["private"]
    table.play(*X_WINS)
    browser.expect("#replay", "Replay this game")
    browser.find("#replay").click()
    browser.expect("#status", "__proto__ wins by line")


def test_every_game_is_drawn_and_fits_a_phone(site, browser):
    def assert_fits():
        assert browser.execute_script(
            "const page = document.documentElement; return page.scrollWidth <= page.clientWidth")

    browser.resize(340, 700)
    table = Table(site.server, room="w" * 40, game="sboard")
    table.play("0 0", "0 2", "2 0", "2 2")
    browser.get(f"{site.url}/watch/{table.room}")
    browser.expect("#status", "south played 2 2")
    assert (browser.count("#board .box"), browser.count("#board [data-label=token]")) == (1, 4)
    assert_fits()

    table.north.ask("play", game="garden", room="plot", options=[{"name": "tick", "value": "1"}])
    garden = table.north.expect("state", room="plot")
    browser.get(f"{site.url}/watch/plot")
    table.north.move(garden, "daisy", 0)
    browser.expect("#board td", "growing 3")
    for ply, flower in enumerate(("rose", "tulip", "0", "rose"), 1):
        table.north.move(garden, flower, ply)
    browser.expect("#status", "Game over")
    assert [browser.count(f"#board [data-label={flower}]")
            for flower in ("daisy", "rose", "tulip")] == [5, 10, 5]
    assert_fits()
    browser.get(site.url)
    browser.expect("#rooms", "plot")
    assert_fits()

    unknown_game = browser.execute_async_script("""
        const done = arguments[0];
        import('/assets/board.js').then(({drawBoard}) => done(drawBoard({
          rows: 1, columns: 3, cells: [0, 1, 0], last: [], scored: [], removed: [], boxes: [],
          kinds: [{glyph: 'K', label: 'king', colour: 'blue', empty: false},
                  {glyph: '.', label: 'empty', colour: 'plain', empty: true}]}).textContent));""")
    assert unknown_game == "KK"
