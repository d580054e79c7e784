"""Every page, at each size and in each scheme. MEADOW_SCREENSHOTS=DIR keeps pictures of them."""
import os
from pathlib import Path

import pytest

from support.browser import ENTER, PACKAGE, address_of
from support.peer import Peer
from support.table import X_WINS, Table

pytestmark = pytest.mark.xdist_group("browser looks")

SIZES = {"phone": (360, 700), "sideways": (740, 340), "projector": (1920, 1080)}
# These have no colour that the others lack.
PLAIN = ("games", "player", "rules", "missing", "link", "join", "account", "tournaments",
         "new-tournament", "round-robin", "garden", "prizes", "invite")
GO = "history.pushState(null, '', arguments[0]); dispatchEvent(new Event('popstate'))"
FITS = """const page = document.documentElement;
const board = document.querySelector('.stage .grid')?.getBoundingClientRect();
scrollTo(0, 0);
return page.scrollWidth <= page.clientWidth && (!board || board.bottom + scrollY <= innerHeight)"""
AUDIT = """return axe.run({resultTypes: ['violations'], ...arguments[0]}).then(({violations}) =>
  violations.filter(found => ['serious', 'critical'].includes(found.impact))
    .map(found => [found.id, found.nodes[0].html, found.nodes[0].failureSummary]))"""


def inspect(browser, name):
    if not browser.run("return 'axe' in window"):
        source = (PACKAGE / "node_modules/axe-core/axe.min.js").read_text()
        browser.devtools("Runtime.evaluate", {"expression": source})
    folder = os.environ.get("MEADOW_SCREENSHOTS")
    faults = []
    for scheme, audit in (("light", {}), ("dark", {"runOnly": ["color-contrast"]})):
        if scheme == "dark" and name in PLAIN and not folder:
            continue
        browser.prefer(scheme)
        for size in SIZES if folder or scheme == "light" else ():
            browser.resize(*SIZES[size])
            if not browser.run(FITS):
                faults.append(f"does not fit a {size}")
            if folder:
                Path(folder, f"{name}-{size}-{scheme}.png").write_bytes(browser.screenshot())
        browser.resize(*SIZES["phone"])
        faults += browser.run(AUDIT, audit)
    return [(name, fault) for fault in faults]


def test_every_page_fits_and_axe_finds_nothing_serious(site, browser):
    def look(name):
        faults.extend(inspect(browser, name))

    def visit(path, selector, name):
        browser.run(GO, path)
        browser.expect(selector)
        look(name)

    faults = []
    players = north, _ = [Peer(site.server.port, name) for name in ("north", "east-by-north-east")]
    finished = Table(site.server, room="done", rated=True, players=players)
    finished.play(*X_WINS)
    Table(site.server, "w" * 40, "sboard", players).play("0 0", "0 2", "2 0", "2 2")
    Table(site.server, "pond", "reversi", players).play("d3", "c3")
    Table(site.server, "cups", "liars", players)

    entrants = [*players, *(Peer(site.server.port, name) for name in ("west", "centre", "up"))]
    for name, form in (("club-night", "swiss"), ("league", "round-robin"), ("open", "swiss")):
        north.ask("create_tournament", name=name, format=form,
                  terms={"game": "graze", "clock": {"base_ms": 3600000}})
        for entrant in entrants:
            entrant.ask("enter_tournament", name=name)
    for name in ("club-night", "league"):
        north.ask("start_tournament", name=name)
        entrants[2].ask("leave_tournament", name=name)
        north.ask("remove_entrant", tournament={"name": name}, name="east-by-north-east")

    browser.get(address_of(site))
    visit("/", ".leaders", "front")
    visit("/games", "[role=search]", "games")
    visit(f"/games/{finished.game_id}", "#slider", "replay")
    visit("/players/north", ".standings", "player")
    visit("/leaderboards/graze", ".ranked", "leaderboard")
    visit("/rules", "[href='/rules/chess']", "rules")
    visit("/rules/graze", ".sketches", "lesson")
    visit("/watch/pond", ".felt", "watch")
    visit("/tournaments", ".spread", "tournaments")
    visit("/tournaments/open", ".entrants", "entries")
    visit("/tournaments/club-night?projector=1", ".crosstable", "swiss")
    visit("/tournaments/league", ".own", "round-robin")
    visit("/nothing", ".centred", "missing")
    visit("/account", "#link", "link")
    north.ask("play", game="graze", room="graze")
    visit("/play/graze", "#join", "join")
    browser.type("[name=name]", "south" + ENTER)
    north.move(north.expect("state", room="graze", phase=1), "1b")
    browser.expect(".lit")
    look("graze")

    for game, move, play in (("sboard", "4 4", {"clock": {"base_ms": 600000}}), ("garden", "2", {}),
                             ("chess", "e2 e4", {}), ("liars", "bid 1 3", {}),
                             ("prizes", "bid 2", {})):
        north.ask("play", game=game, room=game, **play)
        browser.run(GO, f"/play/{game}")
        north.move(north.expect("state", lambda state: len(state.seats) == 2, room=game), move)
        browser.expect("h1", f"in {game}")
        browser.expect(".status.mine")
        look(game)

    visit("/account", "#keys li", "account")
    visit("/tournaments?new=1", "#create", "new-tournament")
    browser.type("[name=title]", "own" + ENTER)
    browser.click("#enter")
    browser.click(".desk summary")
    browser.expect(".entrants", "south")
    look("organising")
    browser.click(".brand")
    browser.click("#friends")
    browser.expect(".stage .qr")
    look("invite")
    assert faults == []
