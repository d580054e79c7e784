"""Play over /ws: the same channel as TCP, under the same rules, and behind a proxy."""
import http.client
import json
import ssl
import subprocess

import pytest
from websockets.exceptions import InvalidStatus

from support.harness import BIN, PATIENCE_S, wait_until
from support.nginx import start_nginx
from support.operating import ctl
from support.peer import Closed, Peer, dial
from support.table import X_WINS, Table
from support.web import Site
from support.websocket import WebPeer

UPGRADE = {"Connection": "keep-alive, Upgrade", "Upgrade": "WebSocket",
           "Sec-WebSocket-Version": "13", "Sec-WebSocket-Key": "dGhlIHNhbXBsZSBub25jZQ=="}


def refusal(*arguments, **options):
    with pytest.raises(Closed) as closed:
        WebPeer(*arguments, **options)
    return closed.value.code


def addresses(server):
    return {row["name"]: row["address"] for row in ctl(server.data, "who")}


def play_to_the_end(north, south):
    north.ask("play", game="graze", room="lawn")
    south.ask("join", room="lawn")
    state = north.look("lawn")
    for ply, move in enumerate(X_WINS):
        assert not (north, south)[ply % 2].move(state, move, ply).HasField("error")
    for player in (north, south):
        assert player.expect("moved", ply=len(X_WINS)).result.winner == 1


def test_a_websocket_plays_tcp_with_its_frames_split_and_joined_at_random(world):
    site = Site(world, "--web-play")
    about = site.json("/api/server")
    north = WebPeer(site.port, "north", seed=1, pin=about["fingerprint"])
    assert north.remote_key.data.hex() == about["key"]
    assert (north.welcome.web_url, north.welcome.web_play) == (site.url, True)
    assert site.server.program.next_line() == f"play at {site.url}"
    south = Peer(site.server.port, "south")
    play_to_the_end(north, south)
    for _ in range(20):
        north.write(b"".join(north.sealed_request("list_online") for _ in range(10)))
        assert north.expect("reply", id=north.last_id).online.total == 2
    north.sync()
    assert len(north.socket.pongs) > 5 and set(north.socket.pongs) <= set(north.socket.pings)
    site.server.stop()
    assert north.farewell() == "shutdown" and north.socket.close_status() == 1000


def test_without_the_flag_http_stays_read_only_and_says_why(world, tmp_path):
    site = Site(world)
    answer = site.get("/ws", headers=UPGRADE)
    assert answer.status == 403 and "--web-play" in answer.text
    assert not site.json("/api/server")["web_play"]
    welcome = Peer(site.server.port, "").welcome
    assert (welcome.web_url, welcome.web_play) == (site.url, False)
    assert Peer(world.server().port, "").welcome.web_url == ""
    for flags, cause in [(["--web-play"], "add --http"),
                         (["--set", "http.url=meadow.example.org"], "such as https://"),
                         (["--set", "http.url=https://example.org/meadow"], "no path")]:
        done = subprocess.run([BIN / "meadowd", "--data", tmp_path / "other", "--listen",
                               "127.0.0.1:0", *flags], capture_output=True, text=True,
                              timeout=PATIENCE_S)
        assert done.returncode and cause in done.stderr


def test_an_upgrade_is_checked(world):
    site = Site(world, "--web-play", "--advertise", "play.example.org:7337",
                settings={"http.url": "HTTPS://Meadow.example.org/"})
    about = site.json("/api/server")
    assert (about["url"], about["address"]) == ("https://meadow.example.org",
                                                "play.example.org:7337")
    # The key and its answer are the example in RFC 6455.
    assert site.get("/ws", headers=UPGRADE).getheader("Sec-WebSocket-Accept") == (
        "s3pPLMBiTxaQ9kYGzzhZRbK+xOo=")
    for change, status in [
            ({"Upgrade": "h2c"}, 426), ({"Connection": "close"}, 426),
            ({"Sec-WebSocket-Version": "8"}, 426), ({"Sec-WebSocket-Key": "c2hvcnQ="}, 400),
            ({"Sec-WebSocket-Key": "A" * 400}, 400), ({"Content-Length": "1"}, 413),
            ({"Origin": "https://other.example.org"}, 403), ({"Origin": "null"}, 403),
            ({"Origin": site.url}, 101), ({"Origin": about["url"]}, 101)]:
        assert site.get("/ws", headers=UPGRADE | change).status == status, change
    assert site.get("/ws").status == site.get("/ws", method="HEAD", headers=UPGRADE).status == 426
    wait_until(lambda: site.metrics()["meadow_connections"] == 0, "the sockets to close")


def test_a_bad_frame_ends_only_its_own_socket(world):
    site = Site(world, "--web-play")
    table, mask = Table(site.server), bytes(4)
    for frame, status in [
            (b"\x81\x81" + mask + b"a", 1003), (b"\x82\x01a", 1002), (b"\xc2\x80" + mask, 1002),
            (b"\x80\x80" + mask, 1002), ((b"\x02\x80" + mask) * 2, 1002),
            (b"\x83\x80" + mask, 1002),
            (b"\x09\x80" + mask, 1002), (b"\x89\xfe\x00\x7e", 1002), (b"\x82\xfe\x00\x01", 1002)]:
        guest = WebPeer(site.port, "")
        guest.socket.connection.sendall(frame)
        assert (guest.farewell(), guest.socket.close_status()) == ("bad_frame", status), frame
    endless, leaving = WebPeer(site.port, ""), WebPeer(site.port, "")
    endless.socket.connection.sendall(b"\x82\xff\x7f" + b"\xff" * 7 + mask + b"\xff\xff")
    assert endless.farewell() == "frame_too_big"
    leaving.socket.protocol.send_close(1001)
    leaving.socket.flush()
    assert leaving.socket.close_status() == 1000
    table.play(*X_WINS)


def test_websockets_and_tcp_share_limits_and_bans(world):
    site = Site(world, "--web-play", settings={
        "limits.connections_per_address": 2, "limits.connections": 4,
        "http.connections_per_address": 1})
    north = WebPeer(site.port, "north", source="127.0.0.2")
    held = [Peer(site.server.port, "", source="127.0.0.2")]
    assert refusal(site.port, source="127.0.0.2") == "too_many_connections"
    held += [WebPeer(site.port, "", source="127.0.0.3") for _ in range(2)]
    assert refusal(site.port, source="127.0.0.4") == "server_full"
    ctl(site.server.data, "ban", "127.0.0.2")
    assert north.farewell() == "banned"
    with pytest.raises(InvalidStatus, match="403"):
        WebPeer(site.port, source="127.0.0.2")
    ctl(site.server.data, "ban", "127.0.0.1")
    assert refusal(site.port) == "banned"


def test_heartbeats_keep_a_websocket_and_silence_ends_it(world):
    site = Site(world, "--web-play", settings={
        "limits.silence_timeout": "2s", "limits.handshake_timeout": "2s",
        "http.request_timeout": "1s"})
    beating, silent, nameless = WebPeer(site.port, ""), WebPeer(site.port, ""), WebPeer(site.port)

    def others_have_gone():
        beating.write(beating.seal(b""))
        return site.metrics()["meadow_connections"] == 1
    wait_until(others_have_gone, "the timeouts", every_s=0.2)
    assert (silent.farewell(), nameless.farewell()) == ("silent", "handshake_timeout")
    beating.sync()


def test_a_spectator_who_stops_reading_is_skipped_forward_and_a_player_cut_off(world):
    site = Site(world, "--web-play", "--trust", "127.0.0.1",
                settings={"limits.output_backlog_bytes": 65536})
    north = Peer(site.server.port, "north")
    south, east = (WebPeer(site.port, name, receive_buffer=4096) for name in ("south", "east"))
    table = Table(site.server, players=(north, south))
    east.look("lawn")
    for _ in range(2000):
        north.ask("say", room="lawn", text="x" * 280)
        north.events.clear()
    assert site.metrics()["meadow_slow_readers_closed_total"] == 1
    table.reconnect("south")
    table.play(*X_WINS[:2])
    assert east.expect("state", ply=2) and len(east.pending("chat")) < 1000


def test_through_nginx_a_visitor_plays_over_tls_under_their_own_address(world, tmp_path):
    site = Site(world, "--web-play", settings={"http.proxy_from": "127.0.0.1"})
    site.url = start_nginx(world, tmp_path, site.port)
    nginx, port = world.programs[-1], int(site.url.rsplit(":", 1)[1])
    tls = ssl.create_default_context(cafile=tmp_path / "fullchain.pem")
    headers = {"X-Forwarded-For": "127.0.0.9", "Origin": "https://localhost"}
    north, south = (WebPeer(port, name, tls=tls, source=source, seed=2, headers=headers)
                    for name, source in (("north", "127.0.0.2"), ("south", "127.0.0.3")))
    play_to_the_end(north, south)
    assert addresses(site.server) == {"north": "127.0.0.2", "south": "127.0.0.3"}
    ctl(site.server.data, "ban", "127.0.0.2")
    assert north.farewell() == "banned"

    def status(path, source):
        return site.curl(path, "--cacert", tmp_path / "fullchain.pem", "--interface", source,
                         "-o", "/dev/null", "-w", "%{http_code}").next_line()
    assert [status("/api/rooms", f"127.0.0.{host}") for host in (2, 3)] == ["403", "200"]
    site.server.stop()
    assert status("/watch/den?secret=hush", "127.0.0.3") == "502"
    assert "hush" not in nginx.stderr()


def test_only_a_listed_proxy_names_its_visitors_and_each_has_their_own_limits(world):
    site = Site(world, "--web-play", settings={
        "http.proxy_from": "127.0.0.2, 127.0.0.3", "http.requests_per_second": 1,
        "http.connections_per_address": 1})
    held = [WebPeer(site.port, name, source=source, headers=[
        ("X-Forwarded-For", line) for line in lines]) for name, source, lines in [
            ("direct", "127.0.0.4", ["127.0.0.9"]),
            ("chain", "127.0.0.2", ["127.0.0.9, 127.0.0.5:4000 ,127.0.0.3"]),
            ("lines", "127.0.0.2", ["junk", "[2001:db8::1]:80", "127.0.0.3"])]]
    assert addresses(site.server) == {
        "direct": "127.0.0.4", "chain": "127.0.0.5", "lines": "2001:db8::1"}
    proxy = http.client.HTTPConnection("127.0.0.1", site.port, timeout=PATIENCE_S,
                                       source_address=("127.0.0.2", 0))

    def code_for(visitor):
        proxy.request("GET", "/api/rooms", headers={"X-Forwarded-For": visitor})
        return json.load(proxy.getresponse()).get("error", {}).get("code")
    assert code_for("127.0.0.6") is None
    wait_until(lambda: code_for("127.0.0.7") == "rate_limited", "one visitor's allowance to end")
    assert (code_for("127.0.0.6"), code_for("unknown")) == (None, "bad_request")
    held[0].ask("play", game="graze", room="lawn")
    with dial(site.port, source="127.0.0.3") as stream:
        stream.sendall(b"GET /watch/lawn HTTP/1.0\r\nX-Forwarded-For: 127.0.0.8\r\n\r\n")
        assert stream.recv(12) == b"HTTP/1.1 200"
        assert code_for("127.0.0.8") == "too_many_connections"


def test_websockets_play_across_a_cluster_and_through_its_balancer(cluster):
    nodes = cluster.start(2, balanced=True,
                          settings={"http.web_play": "on", "http.proxy_from": "127.0.0.1"})
    north, south = (WebPeer(node.http_port, name, seed=3)
                    for node, name in zip(nodes, ("north", "south")))
    play_to_the_end(north, south)
    east = WebPeer(cluster.http_port, "east", source="127.0.0.2",
                   headers={"X-Forwarded-For": "127.0.0.9"})
    assert east.look("lawn").ply == len(X_WINS)
    assert addresses(nodes[0])["east"] == "127.0.0.2"
