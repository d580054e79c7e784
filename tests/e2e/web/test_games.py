"""A browser plays a terminal to the end of every game."""
import json
import random

import pytest

from support.browser import ENTER, HOST, address_of
from support.harness import wait_until
from support.nginx import start_nginx
from support.scripting import do, lobby

pytestmark = pytest.mark.xdist_group("browser games")

# Each game's flags, and its moves if random ones would take too long.
GAMES = {
    "graze": ("", ("1a", "2a", "1b", "2b", "0b", "2c")),
    "sboard": ("--target 1 --clock 10+0", ("0 0", "0 9", "9 0", "9 9")),
    "garden": ("--tick 20", None),
    "chess": ("", ("f2 f3", "e7 e5", "g2 g4", "d8 h4")),
    "reversi": ("", ("e6", "f4", "e3", "f6", "g5", "d6", "e7", "f5", "c5")),
    "liars": ("--option dice=2", None),
    "prizes": ("--option cards=3", None),
}
LOOK = """const table = document.querySelector('.table');
return table && {ply: Number(table.dataset.ply), over: Boolean(table.querySelector('.over')),
  lit: [...table.querySelectorAll('.lit')].map(item => item.dataset.pick),
  settled: !table.querySelector('.pending') && !document.querySelector('#trouble p')}"""


def looks_of_board(browser):
    return browser.attributes("#board .piece", "data-key"), browser.count("#board .hole")


class Match:
    """The terminal opens the room, and the browser comes by its link."""

    def __init__(self, browser, terminal, game, start):
        self.browser, self.terminal = browser, terminal
        flags, self.script = GAMES[game]
        self.chance = random.Random(game)
        self.unread = len(terminal.lines)
        self.turn = self.result = None
        terminal.send(f"play {game} --private {flags}")
        self.link = terminal.expect("state", game=game)["link"]
        browser.get(start + "/play/" + self.link.split("/play/")[1])

    def hear_terminal(self):
        lines = self.terminal.lines[self.unread:]
        self.unread += len(lines)
        for line in map(json.loads, lines):
            assert line["type"] != "error", line
            self.turn = line if line["type"] == "your_turn" else self.turn
            self.result = line.get("result") or self.result

    def step(self):
        """Makes one move or pick if there is one to make, and returns what the page showed."""
        self.hear_terminal()
        page = self.browser.run(LOOK)
        if not page or not page["settled"]:
            return None
        if page["lit"]:
            words = self.script[page["ply"]] if self.script else self.chance.choice(page["lit"])
            if words not in page["lit"]:
                words = next(word for word in reversed(words.split()) if word in page["lit"])
            self.browser.click(f'.lit[data-pick="{words}"]')
        elif self.turn:
            move = self.script[self.turn["ply"]] if self.script else self.chance.choice(
                self.turn["legal"])
            self.terminal.send(f"move {move}")
            self.turn = None
        return page

    def play_until(self, wanted):
        return wait_until(lambda: (page := self.step()) and wanted(page) and page,
                          "the game to get on", timeout=120, every_s=0.05)

    def finish(self):
        self.play_until(lambda page: page["over"] and self.result)
        winner = {"north": "north wins", "south": "You win", None: ""}[self.result["winner"]]
        self.browser.expect(".over #status b", winner)


@pytest.mark.parametrize("browser", ["chromium", "firefox"], indirect=True)
def test_every_game_is_played_through_a_reload_and_a_crash(world, site, browser):
    terminal = lobby(world, site.server, "north")
    for game in GAMES:
        match = Match(browser, terminal, game, address_of(site))
        if game == "graze":
            assert browser.run("return [isSecureContext, !!crypto.subtle]") == [False, False]
            browser.type("[name=name]", "south" + ENTER)
        match.play_until(lambda page: page["ply"] >= 1)
        browser.reload()
        match.play_until(lambda page: page["ply"] >= 2)
        site.server.kill()
        browser.expect("#trouble", "Reconnecting")
        site.server.start()
        match.finish()

        last_view = looks_of_board(browser)
        browser.click("#actions .replay")
        browser.expect("#slider")
        if game == "chess":
            browser.click("[data-key=Flip]")
        if game not in ("liars", "prizes"):
            assert looks_of_board(browser) == last_view and last_view[0]
        browser.click("#first")
        browser.expect("#status", "The start.")
        assert browser.count("#board .cell, #board .item") > 0
        do(terminal, "leave")


def test_a_game_is_played_through_nginx_with_tls(world, site, browser, tmp_path):
    proxy = start_nginx(world, tmp_path, site.port).replace("127.0.0.1", HOST)
    match = Match(browser, lobby(world, site.server, "north"), "graze", proxy)
    browser.type("[name=name]", "south" + ENTER)
    match.finish()
    assert browser.url().startswith("https://") and match.result["winner"] == "south"
