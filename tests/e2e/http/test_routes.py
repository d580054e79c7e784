"""The JSON routes, statuses for wrong requests, and the limits on connections."""
import contextlib
import http.client
import json
import random
import re
import socket
import struct
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.harness import BIN, PATIENCE_S, wait_until
from support.operating import ctl
from support.peer import Peer, dial
from support.server_time import await_tick
from support.table import X_WINS, Table
from support.web import HTML, Site


@pytest.fixture
def site(world):
    return Site(world)


def status_of(port, request, **dialling):
    with dial(port, **dialling) as connection:
        connection.sendall(request)
        return int(connection.makefile("rb").readline().split()[1])


def test_rooms_come_in_pages(site):
    north = Peer(site.server.port, "north")
    for number in range(5):
        north.ask("play", game="graze", room=f"room{number}")
    pages = [site.json("/api/rooms?limit=2")]
    while pages[-1]["next"]:
        pages.append(site.json(f"/api/rooms?limit=2&cursor={pages[-1]['next']}"))
    assert [[room["room"][-1] for room in page["rooms"]] for page in pages] == [
        ["4", "3"], ["2", "1"], ["0"]]
    assert pages[2]["rooms"][0] == {
        "room": "room0", "game": "graze", "players": ["north"], "phase": "waiting", "ply": 0,
        "turn": None, "open_seats": 1, "spectators": 0, "clock": None, "rated": False}
    assert site.json("/api/rooms?states=1")["rooms"][0]["state"]["board"] == "0" * 12
    for off in ("0", "false", "No", "off"):
        assert "state" not in site.json(f"/api/rooms?states={off}")["rooms"][0]


def test_only_a_client_that_wants_html_gets_the_page(site):
    for accept, page in [("*/*", False), ("TEXT/HTML", True), ("a/b;q=0, text/html;q=0.01", True),
                         ("text/html;q=0", False), ("text/html; level=1; Q=0.00 , */*", False),
                         ("text/html, a/b;q=0", True), ("text/html5", False)]:
        text = site.get("/nothing", headers={"Accept": accept}).text
        assert ("<title>Meadow</title>" in text) == page, accept


def test_a_finished_game_has_json_a_record_and_a_place_on_the_leaderboard(world, site):
    table = Table(site.server, rated=True, clock={"base_ms": 60000})
    assert site.get(f"/api/games/{table.game_id}").status == 404
    table.play(*X_WINS)
    site.server.crash_and_restart()
    game = site.json(f"/api/games/{table.game_id}")
    assert game["result"] == {"winner": "north", "reason": "line"} and "states" not in game
    assert (game["players"], game["moves"]) == (["north", "south"], list(X_WINS))
    assert game["seats"][0] == {"name": "north", "bot": False, "rating": 1500, "rating_change": 162}
    states = site.json(f"/api/games/{table.game_id}?states")["states"]
    assert [state["scores"] for state in states] == [[0, 0], [1, 0], [1, 1], [2, 1], [2, 2], [3, 2]]
    assert [(state["ply"], state["last"]) for state in states] == list(enumerate((None, *X_WINS)))
    assert states[0]["clocks_ms"] == [60000, 60000] and states[5]["grid"]["scored"] == [4, 5, 6]
    assert states[5]["board"] == game["board"] == "001110220000"
    exported = world.run(site.server, "east", "export", table.game_id).stdout
    assert site.get(f"/games/{table.game_id}").text == exported
    first = site.json("/api/leaderboard/graze?limit=1")
    second = site.json(f"/api/leaderboard/graze?limit=1&cursor={first['next']}")
    assert [(row["rank"], row["name"]) for row in first["standings"] + second["standings"]] == [
        (1, "north"), (2, "south")]


def test_errors_have_a_status_and_a_body(site):
    for path, status, code in [
            ("/api/nothing", 404, "not_found"), ("/api/players/", 404, "not_found"),
            ("/api/players/nobody", 404, "no_such_player"),
            ("/api/games/a?from=x", 400, "bad_cursor"),
            ("/api/games/nope", 404, "no_such_record"), ("/api/games/a/b", 404, "not_found"),
            ("/api/leaderboard/chess", 404, "no_such_game"),
            ("/api/leaderboard/%ff%1b%0a", 404, "no_such_game"),
            ("/api/leaderboard/graze%00x", 404, "no_such_game"),
            ("/api/rooms?cursor=junk", 400, "bad_cursor"),
            *((f"/api/rooms?limit={limit}", 400, "bad_limit")
              for limit in ("0", "101", "-1", "ten", "1.5", "4294967297", "9" * 30))]:
        response = site.get(path)
        error = json.loads(response.text)["error"]
        assert (response.status, error["code"]) == (status, code), path
        assert " " in error["message"] and error["message"].isprintable()
    for path in ("/nothing", "/watch/", "/watch/none", "/watch/%3Cb%3E", "/watch/" + "a" * 500,
                 "/assets/../http.c", "/assets/tsconfig.json", "/games/none"):
        assert site.get(path).status == 404
        assert site.get(path, headers=HTML).status == 404
    for method in ("POST", "PUT", "DELETE", "OPTIONS", "BREW"):
        response = site.get("/api/rooms", method=method)
        assert (response.status, response.getheader("Allow")) == (405, "GET, HEAD")


def test_malformed_requests_get_their_status(site):
    for request, status in [
            (b"nonsense\r\n\r\n", 400), (b"GET /\r\n\r\n", 400), (b"\x16\x03\x01\x00\n\n", 400),
            (b"GET / HTTP/1.1\r\n\r\n", 400), (b"GET / HTTP/1.1\r\nHost: x\r\nbad\r\n\r\n", 400),
            (b"GET / HTTP/3.0\r\nHost: x\r\n\r\n", 505),
            (b"GET / HTTP/1.1\r\nHost: x\r\nContent-Length: x\r\n\r\n", 400),
            (b"GET / HTTP/1.1\r\nHost: x\r\nContent-Length: 3\r\n\r\nabc", 413),
            (b"GET /" + b"a" * 20000 + b" HTTP/1.1\r\nHost: x\r\n\r\n", 414),
            (b"GET / HTTP/1.1\r\nHost: x\r\nBig: " + b"a" * 20000 + b"\r\n\r\n", 431),
            (b"GET / HTTP/1.1\r\nHost: x\r\nCookie: a=" + b"a" * 4000 + b"\r\n\r\n", 200),
            (b"GET http://x/healthz HTTP/1.1\r\nHost: x\r\n\r\n", 200)]:
        assert status_of(site.port, request) == status, request[:60]


def test_damaged_requests_leave_the_server_sound(site):
    Table(site.server)
    chance = random.Random(6)
    paths = ("/watch/lawn?secret=a&follow", "/api/rooms?limit=2&cursor=1.2.3&states", "/games/a1",
             "/api/leaderboard/graze", "/assets/icon.svg")
    for _ in range(400):
        request = bytearray("".join(
            f"GET {path} HTTP/1.1\r\nHost: x\r\nAccept: a/b;q=1, text/event-stream\r\n\r\n"
            for path in chance.sample(paths, 2)).encode())
        for _ in range(chance.randrange(4)):
            request[chance.randrange(len(request))] = chance.choice(b"\0\r\n %&=?/:;,\xff")
        with dial(site.port) as connection, contextlib.suppress(OSError):
            # The server may wait for the rest of a request until its timeout, unless it is reset.
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            connection.settimeout(0.5)
            connection.sendall(request)
            connection.shutdown(socket.SHUT_WR)
            while connection.recv(65536):
                pass
    wait_until(lambda: site.metrics()["meadow_http_connections"] == 1, "the others to close")
    assert site.json("/api/rooms")["rooms"][0]["spectators"] == 0


def test_one_connection_serves_many_requests_and_head_has_no_body(site):
    Table(site.server)
    connection = http.client.HTTPConnection("127.0.0.1", site.port, timeout=PATIENCE_S)
    for method, path in [("GET", "/api/rooms"), ("HEAD", "/"), ("GET", "/healthz")] * 2:
        connection.request(method, path)
        response = connection.getresponse()
        assert response.status == 200 and not response.will_close
        assert bool(response.read()) == (method == "GET")
    connection.request("GET", "/watch/lawn")
    assert connection.getresponse().readline().startswith(b"Graze in lawn")
    with dial(site.port) as raw:
        raw.sendall(b"HEAD /watch/lawn HTTP/1.1\r\nHost: x\r\n\r\n")
        head, body = raw.makefile("rb").read().split(b"\r\n\r\n", 1)
    assert head.startswith(b"HTTP/1.1 200") and body == b""


def test_every_file_of_the_page_is_served_under_a_strict_policy(site):
    Table(site.server)
    assets = set(re.findall('"(/assets/[^"]+)"', site.get("/").text))
    assert len(assets) == 3
    for path in assets:
        plain = site.get(path, headers={"Accept-Encoding": "br, gzip;q=0"})
        assert "immutable" in plain.getheader("Cache-Control")
        assert site.get(path + "0").getheader("Cache-Control") == "no-store"
        assert plain.text == subprocess.check_output(
            ["curl", "-sS", "--compressed", "--noproxy", "*", site.url + path], text=True)
    for response in (site.get("/"), site.get("/nothing"), site.stream("/watch/lawn").response):
        policy = response.getheader("Content-Security-Policy")
        assert "default-src 'none'" in policy and "unsafe" not in policy
        assert response.getheader("X-Content-Type-Options") == "nosniff"
        assert response.getheader("Referrer-Policy") == "no-referrer"


@pytest.mark.threads
def test_many_lookups_at_once_are_all_answered_or_abandoned(site):
    Table(site.server)
    for path in ("/api/rooms", "/watch/lawn", "/watch/none") * 20:
        with dial(site.port) as hasty:
            hasty.sendall(f"GET {path} HTTP/1.1\r\nHost: x\r\n\r\n".encode())
    with ThreadPoolExecutor(20) as pool:
        pages = list(pool.map(site.json, ["/api/rooms?states=1"] * 100))
    assert all(page["rooms"][0]["room"] == "lawn" for page in pages)
    wait_until(lambda: site.metrics()["meadow_http_connections"] == 1, "the others to close")


def test_a_request_that_trickles_runs_out_of_time_and_a_stream_does_not(world):
    site = Site(world, settings={"http.request_timeout": "1s"})
    table = Table(site.server)
    spectator, silent, trickle = site.events("/watch/lawn"), dial(site.port), dial(site.port)
    trickle.sendall(b"GET / HTTP/1.1\r\nSlow: ")
    with pytest.raises(OSError):
        wait_until(lambda: trickle.sendall(b"a"), "a byte of the trickle to be refused")
    assert trickle.recv(100).startswith(b"HTTP/1.1 408") and silent.recv(1) == b""
    table.play("1a")
    assert spectator.event("state", ply=1)["last"] == "1a"


def test_connections_are_limited_in_all_and_by_address(world):
    site = Site(world, settings={"http.connections": 8, "http.connections_per_address": 2})
    Table(site.server)
    probe = b"GET /healthz HTTP/1.0\r\n\r\n"
    held = [site.stream("/watch/lawn", source="127.0.0.2"), dial(site.port, source="127.0.0.2")]
    assert status_of(site.port, probe, source="127.0.0.2") == 429
    held += [dial(site.port) for _ in range(6)]
    assert status_of(site.port, probe, source="127.0.0.3") == 503
    for connection in held:
        connection.close()
    wait_until(lambda: status_of(site.port, probe, source="127.0.0.2") == 200, "a free place")


def ask_from(source, port, path):
    with dial(port, source=source) as connection:
        connection.sendall(f"GET {path} HTTP/1.0\r\n\r\n".encode())
        return connection.makefile("rb").read().decode()


@pytest.mark.parametrize("path, per_second", [("/api/rooms", 1), ("/healthz", 10)])
def test_an_address_has_one_allowance_across_its_connections(world, path, per_second):
    site = Site(world, "--trust", "127.0.0.4", settings={"http.requests_per_second": 1})
    served, start = 0, time.monotonic()
    while (answer := ask_from("127.0.0.2", site.port, path)).startswith("HTTP/1.1 200"):
        served += 1
        assert served <= (5.1 + min(time.monotonic() - start, PATIENCE_S)) * per_second
    assert served >= 5 * per_second and " 429 " in answer and "Retry-After" in answer
    assert site.metrics()['meadow_http_refusals_total{code="rate_limited"}'] == 1
    for source in ("127.0.0.3", *["127.0.0.1", "127.0.0.4"] * 8):
        assert " 200 " in ask_from(source, site.port, "/api/rooms")
    await_tick(site.server, 1100)
    assert " 200 " in ask_from("127.0.0.2", site.port, path)


def test_visitors_behind_a_balancer_cannot_make_its_health_check_fail(world):
    site = Site(world, settings={"http.requests_per_second": 1, "server.proxy_from": "127.0.0.2",
                                 "http.connections_per_address": 1})
    with dial(site.port, source="127.0.0.2"):
        for path in ["/api/rooms"] * 8 + ["/healthz"]:
            assert " 200 " in ask_from("127.0.0.2", site.port, path)


@pytest.mark.threads
def test_the_server_stops_cleanly_while_lookups_keep_arriving(site):
    with contextlib.ExitStack() as stack:
        visitors = [stack.enter_context(dial(site.port)) for _ in range(30)]
        for visitor in visitors:
            visitor.sendall(b"GET /api/rooms HTTP/1.1\r\nHost: x\r\n\r\n" * 500)
        assert visitors[-1].recv(12) == b"HTTP/1.1 200"
        site.server.stop()


def test_a_ban_reaches_a_connection_that_is_already_open(site):
    connection = http.client.HTTPConnection("127.0.0.1", site.port, timeout=PATIENCE_S,
                                            source_address=("127.0.0.2", 0))
    connection.request("GET", "/healthz")
    assert connection.getresponse().read() == b"ok\n"
    ctl(site.server.data, "ban", "127.0.0.2")
    connection.request("GET", "/api/rooms")
    assert json.load(connection.getresponse())["error"]["code"] == "banned"


def test_a_port_in_use_is_named(site, tmp_path):
    result = subprocess.run([BIN / "meadowd", "--data", tmp_path / "other", "--listen",
                             "127.0.0.1:0", "--http", f"127.0.0.1:{site.port}"],
                            capture_output=True, text=True, timeout=PATIENCE_S)
    assert (result.returncode, result.stdout) == (1, "") and "--http" in result.stderr


def test_a_banned_address_is_refused_but_a_local_proxy_never_is(site):
    for address in ("127.0.0.2", "127.0.0.1", "::1"):
        ctl(site.server.data, "ban", address)
    request = b"GET /api/rooms HTTP/1.0\r\n\r\n"
    assert status_of(site.port, request, source="127.0.0.2") == 403
    assert status_of(site.port, request) == 200
