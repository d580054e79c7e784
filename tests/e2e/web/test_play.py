"""The pages to play on, in Chromium."""
import json
import signal
import socket
import threading

import pytest

from support.browser import DOWN, ENTER, HOST, RIGHT, Chromium, address_of
from support.harness import wait_until
from support.peer import Peer, dial
from support.scripting import do, lobby
from support.table import X_WINS
from support.web import Site

pytestmark = pytest.mark.xdist_group("browser pages")
MARKUP = '<img src=x onerror="document.title=1"><script>document.title=1</script>&amp;'


def sit_down(browser, site, game="graze", **play):
    """South's browser takes the second seat. Returns north, who moves first, and the State."""
    north = Peer(site.server.port, "north")
    north.ask("play", game=game, room="lawn", **play)
    browser.get(f"{address_of(site)}/play/lawn")
    browser.expect("#scene", "north is waiting to play")
    browser.expect(".join .lesson")
    browser.type("[name=name]", "south" + ENTER)
    browser.expect("#board .view")
    return north, north.expect("state", phase=1)


def test_a_newcomer_plays_a_bot_by_keyboard_from_one_small_page(site, browser):
    Peer(site.server.port, "north")
    browser.get(address_of(site))
    browser.type("[name=name]", "North")
    browser.click("#bot")
    browser.expect("#problem", "Someone already has the name North")
    browser.type("[name=name]", "south")
    browser.click("#bot")
    browser.expect("#status", "Your move.")
    assert browser.title().startswith("● Your move")
    browser.type("[role=grid]", DOWN + DOWN + RIGHT + ENTER)
    browser.expect(".moves li", "1c")
    browser.expect("#status", "Your move.")
    assert browser.run("return document.activeElement.ariaLabel").startswith("1c: X")

    fetched = browser.run("return performance.getEntries().filter(entry => entry.nextHopProtocol)"
                          ".map(entry => [entry.name, entry.transferSize])")
    assert all(url.startswith(address_of(site)) for url, _ in fetched)
    assert 30 * 1024 < sum(size for _, size in fetched) <= 100 * 1024
    browser.click("#resign")
    browser.click("#really-resign")
    browser.expect("#status", "wins by resignation")
    assert not browser.title().startswith("●")


def test_a_move_shows_at_once_and_outlives_a_freeze_a_crash_and_a_reload(site, browser):
    north, state = sit_down(browser, site, "sboard", clock={"base_ms": 600000})
    north.move(state, "0 0")
    browser.click("#prefer-confirm")
    browser.click("#prefer-sound")
    browser.click('.lit[data-pick="4 4"]')
    browser.click('.lit[data-pick="4 5"]')
    browser.expect("#confirm", "Play 4 5")
    assert browser.attributes(".pending", "data-pick") == ["4 5"] and north.look("lawn").ply == 1

    site.server.program.process.send_signal(signal.SIGSTOP)
    browser.click("#confirm")
    browser.expect("#status", "Sending your move")
    assert browser.count(".pending [data-label=token]") == 1
    browser.expect("#trouble", "not answering", timeout=15)
    assert browser.count(".clock[data-until]") == 0
    browser.get("about:blank")
    site.server.crash_and_restart()
    browser.get(f"{address_of(site)}/play/lawn")
    browser.expect("#status", "You played 4 5. north to move.")
    assert browser.count(".pending") == 0


def test_offers_chat_and_a_second_tab(site, browser):
    north, state = sit_down(browser, site)
    ref = {"room": "lawn", "game_id": state.game_id}
    north.ask("say", room="lawn", text="in sight")
    browser.expect(".chat", "in sight")
    assert browser.count("#alerts .alert") == 0
    browser.resize(390, 600)
    north.ask("say", room="lawn", text=MARKUP)
    browser.expect("#alerts", f"north says: {MARKUP}")
    assert browser.run("return document.querySelector('.alert').getBoundingClientRect().top") < 50
    browser.resize(390, 844)
    browser.type("#say", "hello" + ENTER)
    north.expect("chat", text="hello")
    browser.reload()
    browser.expect(".chat", MARKUP)
    assert browser.count("main img, main script") == 0 and "lawn" in browser.title()

    browser.new_tab()
    browser.get(f"{address_of(site)}/play/lawn")
    north.move(state, "1a")
    browser.click('.lit[data-pick="2a"]')
    browser.to_tab(0)
    browser.expect("#status", "You played 2a. This game is now open in another tab")
    browser.click("#retake")
    browser.expect("#draw")

    north.ask("draw", **ref, ply=2)
    browser.click("#decline")
    north.expect("notice", code="offer_declined")
    north.ask("draw", **ref, ply=2)
    browser.click("#accept")
    browser.expect("#status", "Drawn by agreement.")
    north.ask("again", **ref)
    browser.expect(".offer", "north offers a rematch")
    browser.click("#accept")
    browser.expect("#previous", "Drawn by agreement.")
    browser.click("#abort")
    browser.expect("#status", "The game was aborted.")


def test_invites_challenges_quick_play_and_the_list_of_ones_games(world, site, browser):
    browser.get(address_of(site))
    browser.type("[name=name]", "south")
    browser.click("#friends")
    browser.expect(".stage .invite code", "secret=")
    link = browser.texts(".stage .invite code")[0]
    assert link == browser.url() and "secret" not in link.split("#")[0]
    assert browser.scan(world, ".stage .qr") == link
    east = world.client(site.server, "east", "--json", "join", link.replace(HOST, "127.0.0.1"))
    browser.click('.lit[data-pick="1b"]')
    browser.click(".brand")
    browser.reload()
    browser.expect("#mine", "Graze with eastTheir move")
    east.expect("your_turn")
    east.send("2b")
    browser.expect("#alerts", "It is your move in")
    browser.expect("#mine .turn", "Your move")
    assert browser.title().startswith("● Your move")

    north = Peer(site.server.port, "north")
    browser.get("about:blank")
    wait_until(lambda: not north.ask("get_profile", name="south").profile.online, "south to go")
    north.ask("play", game="sboard", opponent="south")
    browser.get(address_of(site))
    browser.expect("#alerts", "north challenges you: SBoard")
    browser.click("#alerts button.primary")
    browser.expect("h1", "SBoard")

    browser.click('.players a[href="/players/north"]')
    browser.click('a[href="/?opponent=north"]')
    browser.click("#challenge")
    browser.expect("#status", "Waiting for north to accept.")
    north.ask("decline", room=north.expect("challenge").room)
    browser.expect("#status", "declined")

    browser.click(".brand")
    browser.click("[name=game][value=prizes]")
    browser.click("#quick")
    browser.expect("#status", "Looking for an opponent")
    north.ask("play", game="prizes", rated=True)
    browser.expect("#board", "Your hand")


def test_a_browser_and_a_terminal_are_linked_either_way(world, site, browser):
    north = lobby(world, site.server, "north")
    code = do(north, "link", "link_code")[0]["code"]
    browser.get(f"{address_of(site)}/account")
    browser.type("[name=name]", "north")
    browser.type("[name=code]", code + ENTER)
    browser.expect("#account", "north")
    browser.click("#account")
    wait_until(lambda: browser.count("#keys li") == 2, "both keys")

    browser.click(".spread button")
    browser.click(".brand")
    browser.type("[name=name]", "south" + ENTER)
    browser.expect("#account", "south")
    browser.click("#account")
    browser.click("#make-code")
    browser.expect("#link-code", "--link-code")
    words = browser.texts("#link-code .copyable code")[-1].split()
    assert words[:3] == ["meadow", "--server", f"{HOST}:{site.server.port}"]
    linked = world.client(site.server, None, "--json", *words[3:])
    linked.expect("connection", status="online", name="south")

    # The saved key is the whole account, even after an editor has had it.
    key = browser.attributes("#save-key", "href")[0].split(",")[1][:64]
    (world.folder / "south (1).key").write_text(key.upper() + "\r\n", encoding="utf-16")
    browser.run("localStorage.clear()")
    browser.reload()
    browser.expect("#key-file")
    browser.driver.find_element("id", "key-file").send_keys(str(world.folder / "south (1).key"))
    browser.expect("#account", "south")


def test_a_dead_link_is_explained_before_a_name_is_asked_for(site, browser):
    secret = Peer(site.server.port, "north").ask(
        "play", game="graze", room="den", is_private=True).entered.secret
    for link, cause in (("nowhere", "no such room"), (f"den#secret={secret[:-1]}", "whole link"),
                        ("den?#key=0a1", "link is damaged")):
        browser.get(f"{address_of(site)}/play/{link}")
        browser.expect("main", cause)
        assert browser.count("[name=name]") == 0


def test_a_changed_key_stops_the_page_until_it_is_trusted(world, site, browser):
    sit_down(browser, site)
    browser.get(f"{address_of(site)}/play/lawn?#key={'0' * 32}")
    browser.expect("main", "This link is for another server")
    site.server.stop()
    site.server.data = world.folder / "afresh"
    site.server.start()
    browser.expect("#alerts", "has changed")
    assert Peer(site.server.port, "").refusal("get_profile", name="south") == "no_such_player"
    browser.click("#alerts button")
    wait_until(lambda: Peer(site.server.port, "").ask("list_online").online.total, "south")


def test_a_lua_games_text_stays_text(world, browser):
    rules = world.folder / "rules"
    rules.mkdir()
    (rules / "markup.lua").write_text(f"""local text = {json.dumps(MARKUP[:38])}
        return {{name = "markup", title = text, rules = text, players = {{2, 2}},
          setup = function(game) game.log(text) return {{}} end,
          moves = function() return {{"<b>", "<i>"}} end,
          play = function(_, seat) return {{ranks = {{3 - seat, seat}}, reason = "tags"}} end,
          view = function() return {{{{title = text, text = text .. " @2"}},
            {{row = {{{{text = text, label = text}}}}}},
            {{grid = {{{{{{text = text, pick = "<b>"}}}}}}, row_labels = {{text}}}}}} end}}""")
    site = Site(world, "--web-play", "--rules", rules)
    sit_down(browser, site, "markup")
    browser.expect("#board .text", MARKUP[:38] + " south")
    browser.click('#choices [data-pick="<i>"]')
    browser.expect("#status", "You played <i>. north wins (tags).")
    browser.resize(800, 800)
    for link in ("#actions .replay", "[href='/rules']", "[href='/rules/markup']", ".brand"):
        assert browser.count("main img, main i") == 0
        browser.click(link)
        browser.expect("main", MARKUP[:38])


def test_a_socket_that_does_not_get_through_is_explained(site, browser):
    def relay(visitor):
        """As a proxy that knows nothing of WebSockets, and closes after each answer."""
        with visitor, dial(site.port) as server:
            lines = visitor.recv(65536).split(b"\r\n")
            kept = [line for line in lines[1:] if not line.startswith((b"Upgrade", b"Connection"))]
            server.sendall(b"\r\n".join([lines[0], b"Connection: close", *kept]))
            visitor.sendall(server.makefile("rb").read())

    def serve():
        while True:
            try:
                threading.Thread(target=relay, args=proxy.accept()[:1], daemon=True).start()
            except OSError:
                return

    with socket.create_server(("127.0.0.1", 0)) as proxy:
        threading.Thread(target=serve, daemon=True).start()
        browser.get(f"http://{HOST}:{proxy.getsockname()[1]}")
        browser.type("[name=name]", "south" + ENTER)
        browser.expect("#trouble", "its WebSocket does not get through")
        browser.get("about:blank")
        proxy.shutdown(socket.SHUT_RDWR)


def test_a_browser_that_stores_nothing_is_told_and_can_still_play(site, tmp_path):
    browser = Chromium(tmp_path, profile={"default_content_setting_values": {"cookies": 2}})
    try:
        browser.get(address_of(site))
        browser.expect("#no-storage", "does not let the page store anything")
        north, state = sit_down(browser, site)
        north.move(state, X_WINS[0])
        browser.click('.lit[data-pick="2a"]')
        north.expect("moved", move="2a")
        assert browser.reset() == []
    finally:
        browser.close()
