"""A room's web address, its QR code, and confirming a move."""
import subprocess
from urllib.parse import quote

from support.scripting import ask, do, lobby, meadow, objects
from support.terminal import ENTER, open_terminal
from support.web import Site

BLOCKS = {" ": (0, 0), "▀": (1, 0), "▄": (0, 1), "█": (1, 1)}


def scan(world, rows):
    """Reads the one QR code in rows of (character, whether its ink is dark)."""
    pixels = [[int(BLOCKS.get(glyph, (0, 0))[half] == dark)
               for glyph, dark in row for _ in range(4)]
              for row in rows for half in (0, 1) for _ in range(4)]
    picture = world.folder / "code.pbm"
    picture.write_text(f"P1 {len(pixels[0])} {len(pixels)}\n"
                       + "\n".join(" ".join(map(str, row)) for row in pixels) + "\n")
    return subprocess.run(["zbarimg", "--quiet", "--raw", "--nodbus", picture], text=True,
                          capture_output=True).stdout.strip()


def test_a_link_works_wherever_an_invite_does(world):
    site = Site(world, "--web-play")
    north = world.client(site.server, "north", "--json", "play", "graze", "--private")
    state = north.expect("state")
    link, query = state["link"], state["invite"].split("?")[1]
    address = site.server.address
    assert link == f"http://127.0.0.1:{site.port}/play/{state['room']}#server={address}&{query}"

    def enter(name, *words):
        return meadow("--home", world.home, "--name", name, "--json", *words)
    escaped = link.replace(f"={address}", f"={quote(address)}").replace("#", "/?from=chat#")
    joined, = objects(enter("south", "join", escaped).stdout, "state")
    assert (joined["you"], joined["link"]) == ("south", link)
    do(north, "resign")
    assert objects(enter("west", "watch", link).stdout, "state")[0]["result"]["winner"] == "south"
    for damaged, cause in ((link[:-1], "secret"), (link.replace("server", "x"), "no server="),
                           (link.split("&")[0], "no key=")):
        assert cause in ask(north, f"watch {damaged}")[-1]["message"]

    text = world.run(site.server, "north", "join", link, text="invite\n").stdout
    assert f"in a browser: {link}\n" in text.split("scan this")[-1], "the codes push it off the top"
    for dark_ink, code in zip((True, False), text.split("scan this:\n\n")[1:], strict=True):
        lines = code.split("\n\n")[0].splitlines()
        width = len(lines[0])
        assert scan(world, [[(glyph, dark_ink) for glyph in line.ljust(width + 4)]
                            for line in ["", *lines, "", ""]]) == link


def test_pages_on_loopback_are_not_offered_with_a_public_invite(world):
    site = Site(world, "--advertise", "games.example.org:7337")
    north = world.client(site.server, "north", "--json", "play", "graze", "--private")
    state = north.expect("state")
    assert "games.example.org" in state["invite"] and "link" not in state


def test_a_tournament_and_a_link_code_have_addresses_for_a_browser(world):
    site = Site(world, "--web-play")
    north = lobby(world, site.server, "north")
    made, = do(north, "tournament create cup graze --format swiss --private", "tournament")
    secret = made["invite"].split("&")[1]
    assert made["link"] == f"http://127.0.0.1:{site.port}/tournaments/cup#{secret}"
    shown = world.run(site.server, "south", "tournament", "invite", made["link"])
    assert "scan this" in shown.stdout
    assert "put tournament join" in ask(north, f"join {made['link']}")[-1]["message"]
    linking, = do(north, "link", "link_code")
    assert linking["link"].endswith(f":{site.port}/account#name=north&code={linking['code']}")


def test_the_full_screen_shows_the_code_in_its_own_colours(world):
    site = Site(world, "--web-play")
    north = open_terminal(world, world.command(site.server, "north", "play", "graze", "--private"))
    north.see("A friend opens http")
    link = "".join(north.rows()[20:22]).split()[-1]

    def picture():
        return [[(cell.data, cell.bg == "ffffff" and cell.fg == "000000") for cell in
                 (north.cell(y, x) for x in range(north.screen.columns))]
                for y in range(north.screen.lines)]
    north.click_on("[Invite]")
    north.see(">QR code<")
    north.type(ENTER)
    north.see("Scan this")
    north.until(lambda: scan(world, picture()) == link)
    north.type("x")
    north.click_on("[Close]")
    north.see("Waiting for a player")
    north.resize(40, 120)
    north.until(lambda: "Waiting for a player" in north.text() and scan(world, picture()) == link)


def test_a_move_can_wait_to_be_confirmed(world):
    north = world.client(world.server(), "north", "--json", "play", "graze", "--bot", "easy")
    state = north.expect("state")
    assert "link" not in state and (state["acting"], state["data"]) == (["north"], None)
    assert state["view"][0]["grid"][1][1]["pick"] == "1b"
    assert ask(north, "confirm")[-1]["code"] == "bad_command"
    do(north, "confirm on")
    for move in ("2c", "1b"):
        assert [line.get("move") for line in ask(north, move)] == [move, None]
    assert do(north, "confirm", "state")[0]["last"] == "1b"
    do(north, "confirm off")
    legal = (objects("\n".join(north.lines), "your_turn")[1:] or [north.expect("your_turn")])[0]
    assert do(north, legal["legal"][0], "state")[-1]["ply"] == 3
