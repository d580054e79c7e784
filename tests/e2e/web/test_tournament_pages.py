"""Tournaments, in Chromium."""
import pytest

from support.browser import ENTER, HOST, address_of
from support.harness import wait_until
from support.operating import ctl
from support.peer import Peer
from support.table import X_WINS
from support.web import Site

pytestmark = pytest.mark.xdist_group("browser pages")
NAMES = ("north", "east", "south", "west", "centre", "up", "down", "late")


class Club:
    """A window for each person, under a host name of their own, and so with their own storage."""

    def __init__(self, browser, site):
        self.browser, self.site = browser, site
        self.windows = {"organiser": browser.window()}

    def at(self, name):
        self.browser.to_window(self.windows[name])
        return self.browser

    def arrive(self, name, link):
        self.windows[name] = self.browser.new_window()
        self.browser.get(link.replace(HOST, f"{name}.{HOST}"))
        self.browser.type("[name=name]", name + ENTER)
        self.browser.expect("#entry", "will come up by itself")

    def games(self):
        """Each one in play, once its players' pages have gone there."""
        cup = self.site.json("/api/tournaments/club-night")
        names = {place["entrant"]: place["name"] for place in cup["places"]}
        games = {each["room"]: (names[each["first_entrant"]], names[each["second_entrant"]])
                 for each in cup["pairings"] if each["room"]}
        for room, pair in games.items():
            for name in pair:
                wait_until(lambda: f"/play/{room}#" in self.at(name).url(), f"{name} to be seated")
                self.browser.expect("#resign")
        return list(games.values())

    def play(self, pair, moves=X_WINS):
        for ply, move in enumerate(moves):
            self.at(pair[ply % 2]).click(f'.lit[data-pick="{move}"]')
        self.browser.expect_none(".pending")

    def resign(self, name):
        self.at(name).click("#resign")
        self.browser.click("#really-resign")


def test_eight_finish_a_swiss_though_one_comes_late_and_one_walks_away(world, browser):
    def allow_absence(time):
        settings.write_text(f"[rooms]\nfirst_move_timeout = 1h\naway_timeout = {time}\n")

    settings = world.folder / "meadowd.ini"
    allow_absence("1h")
    site = Site(world, "--web-play", "--config", settings)
    club = Club(browser, site)
    browser.get(address_of(site))
    browser.click("nav [href='/tournaments']")
    browser.click("main .primary")
    browser.type("[name=title]", "club night")
    browser.click("[name=clock][value='10+0']")
    browser.type("[name=name]", "organiser" + ENTER)
    browser.click("#start")
    browser.expect("#alerts", "needs at least 2 entrants")
    browser.click("#alerts .close")
    link = browser.scan(world, ".invite .qr")
    for name in NAMES[:-1]:
        club.arrive(name, link)
    club.at("organiser").expect(".entrants", "down")
    browser.click("#start")
    browser.expect(".crosstable", "bye")
    club.arrive("late", link)
    first, *others = club.games()
    club.play(first)
    for _, loser in others:
        club.resign(loser)

    club.at("organiser").expect("#phase", "Round 2 of 3")
    assert browser.count(".boards li") == 4
    (stayer, walker), *others = sorted(club.games(), key=lambda pair: "late" in pair)
    club.play((stayer, walker), X_WINS[:2])
    allow_absence("100ms")
    ctl(site.server.data, "reload")
    club.at(walker).get("about:blank")
    club.at(stayer).expect("#status", "You win because the other side left.")
    browser.expect("#prospect", "Your next game will come up by itself.")
    allow_absence("1h")
    ctl(site.server.data, "reload")
    browser.reload()
    for loser, _ in others:
        club.resign(loser)

    club.at("organiser").expect("#phase", "Round 3 of 3")
    last = club.games()
    assert len(last) == 3 and walker not in sum(last, ())
    for _, loser in last[1:]:
        club.resign(loser)
    club.play(last[0])
    browser.expect("#prospect", "The tournament is over.")
    browser.click("#standings")
    browser.expect(".tournament.over")
    places = site.json("/api/tournaments/club-night")["places"]
    games = {place["name"]: place["games"] + place["byes"] for place in places}
    assert games == {name: 2 if name in ("late", walker) else 3 for name in NAMES}
    assert browser.texts(".crosstable tbody th a") == list(games)
    assert browser.texts(".points") == [f"{place['points']:.0f}" for place in places]
    browser.expect("#phase", places[0]["name"])
    browser.click(".crosstable a.won")
    browser.expect("#status", f"{places[0]['name']} wins")
    browser.click("h1 a")
    browser.expect(".crosstable")


def test_an_organiser_plays_in_a_private_tournament_and_each_act_is_shown(world, site, browser):
    def choose(form, **values):
        browser.expect(form)
        browser.run("const {elements} = document.querySelector(arguments[0]);"
                    "for (const name in arguments[1]) elements[name].value = arguments[1][name]",
                    form, values)
        browser.click(f"{form} button")

    browser.get(f"{address_of(site)}/tournaments?new=1")
    browser.type("[name=title]", "den")
    browser.click("[name=format][value='Round robin']")
    browser.click("[name=private]")
    browser.type("[name=name]", "south" + ENTER)
    browser.expect("#enter:not(.primary)", "Play in it too")
    browser.expect("details .lesson", "Three of yours in a row")
    browser.click("#enter")
    browser.click("#entry button[data-key=Leave]")
    browser.click("#entry .danger")
    browser.click("#enter")
    browser.expect(".entrants", "south")
    secret = browser.url().split("/tournaments/den#secret=")[1]
    north, *_ = entrants = [Peer(site.server.port, name) for name in ("north", "east")]
    for entrant in entrants:
        entrant.ask("enter_tournament", name="den", secret=secret)
    link = browser.texts(".invite code")[0].replace(HOST, "127.0.0.1")
    world.client(site.server, "west", "--json", "tournament", "join", link).expect("tournament")
    browser.get(f"{address_of(site)}/tournaments/den")
    browser.expect(".entrants", "west")
    browser.click(".desk summary")
    choose("#remove", name="west")
    browser.expect("#acts", "south removed west.")

    north.ask("leave_tournament", name="den")
    browser.click("#start")
    browser.click("#resign")
    browser.click("#really-resign")
    browser.expect("#alerts", "east wins by resignation. Your game in round 1 of den has begun.")
    browser.click("#alerts .close")
    browser.click("h1 a")
    browser.expect("#entry", "Your game is in play.")
    browser.expect(".boards", "east")
    browser.click(".desk summary")
    _, finished = browser.texts("[name=pairing] option")
    assert finished.endswith("(game 1, round 1)")
    choose("#correct", pairing="1", outcome="3")
    browser.expect("#acts", "to a draw.")
    browser.expect("#legend", "• is in play. * was corrected.")
    assert browser.texts(".points") == ["½", "½"]
    browser.click("#cancel button")
    browser.click("#cancel .danger")
    browser.expect("#phase", "Cancelled")
    browser.click(".result.drew")
    browser.expect("#status", "east wins by resignation.")
    browser.click("nav [href='/tournaments']")
    browser.expect("#private", "den")
    assert secret not in " ".join(browser.run(
        "return performance.getEntriesByType('resource').map(entry => entry.name)"))


def test_without_play_the_page_follows_a_tournament_and_offers_no_way_in(world, browser):
    site = Site(world, settings={"limits.silence_timeout": "1h"})
    north, south = Peer(site.server.port, "north"), Peer(site.server.port, "south")
    north.ask("create_tournament", name="cup", format="swiss", terms={"game": "graze"})
    browser.get(address_of(site))
    browser.click(".tournaments a")
    browser.expect(".invite", "follow along")
    assert browser.count("main form") == 0
    for peer in (north, south):
        peer.ask("enter_tournament", name="cup")
    north.ask("start_tournament", name="cup")
    browser.expect(".boards", "south")
    south.ask("leave_tournament", name="cup")
    browser.expect("#phase", "north wins")
    browser.expect(".left", "south")
