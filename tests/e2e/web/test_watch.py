"""The pages that only read, in Chromium."""
import signal

import pytest

from support.browser import ENTER, HOME, RIGHT, address_of
from support.harness import ROOT, wait_until
from support.peer import Peer
from support.table import X_WINS, Table
from support.web import Site

pytestmark = pytest.mark.xdist_group("browser pages")


@pytest.fixture
def site(world):
    return Site(world, "--rules", ROOT / "docs/examples/games",
                settings={"limits.silence_timeout": "1h"})


def test_a_live_game_survives_a_freeze_and_a_restart_and_leads_to_its_replay(site, browser):
    table = Table(site.server, rated=True, clock={"base_ms": 600000})
    browser.get(address_of(site))
    browser.expect(".welcome code", f":{site.server.port} play graze")
    table.play("1a")
    browser.expect("#rooms .seat", "north 1")
    browser.type("#rooms a", ENTER)
    browser.expect("#status", "north played 1a. south to move.")
    table.play("2a")
    browser.expect("#board [aria-label='2 a: O, last move']")
    guest = Peer(site.server.port, "")
    guest.ask("watch", room="lawn")
    browser.expect("#facts", "2 watching")
    guest.close()
    browser.expect("#facts", "1 watching")
    clock = browser.texts(".turn .clock")
    wait_until(lambda: browser.texts(".turn .clock") != clock, "the clock to run")

    site.server.program.process.send_signal(signal.SIGSTOP)
    browser.expect("#trouble", "not answering", timeout=15)
    assert browser.count(".clock[data-until]") == 0
    site.server.crash_and_restart()
    browser.expect_none("#trouble p")
    table.reconnect()
    table.play(*X_WINS[2:])
    browser.expect("#status", "north wins with a line.")
    browser.expect(".players", "1662 (+162)")
    table.south.ask("leave", **table.ref)
    browser.expect(".players", "left")
    assert browser.texts(".score") == ["score 3", "score 2"]

    browser.click(".replay")
    browser.expect("#slider")
    browser.expect(".players", "1662 (+162)")
    browser.type("#slider", HOME + RIGHT + RIGHT)
    browser.expect("#status", "south played 2a. Move 2 of 5.")
    browser.click(".moves li:nth-child(3) button")
    wait_until(lambda: browser.url().endswith(f"/games/{table.game_id}?move=3"), "the address")
    browser.reload()
    browser.expect("#status", "Move 3 of 5.")
    assert browser.count("#board .piece") == 3
    browser.click("#play")
    browser.expect("#status", "north wins with a line.")

    browser.click(".players a")
    browser.expect(".standings tr", "Graze1662110")
    browser.expect(".finished", "north v south")
    browser.click(".standings a")
    browser.expect(".ranked tr", "2south1338")


def test_live_games_come_first_and_paging_keeps_its_place(site, browser):
    live = Table(site.server, room="live")
    for number in range(31):
        table = Table(site.server, room=f"old{number}", players=(live.north, live.south))
        table.north.ask("resign", **table.ref)
    browser.get(address_of(site))
    browser.expect("#rooms", "live")
    assert browser.count("#rooms li") == 1
    browser.click("nav [href='/games']")
    browser.click(".pager a")
    wait_until(lambda: browser.count(".finished li") == 1, "the second page")
    browser.click(".finished a")
    browser.expect("h1", "old0")
    browser.driver.back()
    wait_until(lambda: browser.count(".finished li") == 1, "the second page again")
    browser.driver.back()
    wait_until(lambda: browser.count(".finished li") == 30, "the first page")
    assert browser.run("return scrollY") > 1000


def test_a_result_stays_and_a_private_room_needs_its_link(world, site, browser):
    players = [Peer(site.server.port, name) for name in ("__proto__", "constructor")]
    table = Table(site.server, is_private=True, players=players)
    for path in (f"/watch/{table.room}", "/watch/%3Cimg%20src=x%3E", "/players/none", "/a/b/c"):
        browser.get(address_of(site) + path)
        browser.expect("h1", "Nothing grows here")
    browser.get(f"{address_of(site)}/watch/{table.room}/?secret={table.secret}")
    browser.expect(".players", "__proto__")
    assert browser.url() == f"{address_of(site)}/watch/{table.room}#secret={table.secret}"
    table.north.ask("say", room=table.room, text="<img src=x>&amp;")
    browser.expect(".chat", "<img src=x>&amp;")

    table.play(*X_WINS)
    for player in players:
        player.ask("again", **table.ref)
    browser.expect("#previous", "__proto__ wins with a line.")
    browser.click(".replay")
    browser.expect("#slider")
    assert not [url for url in browser.run("return performance.getEntriesByType('resource')"
                                           ".map(entry => entry.name)") if table.secret in url]


def test_a_seventh_tab_follows_its_room_as_the_first_does(site, browser):
    table = Table(site.server, game="reversi")
    for number in range(7):
        if number:
            browser.new_tab()
        browser.get(f"{address_of(site)}/play/lawn")
        browser.expect("#status", "north to move.")
    table.play("d3")
    for tab in (-1, 0):
        browser.to_tab(tab)
        browser.expect("#board [aria-label='3 d: black, last move']")
