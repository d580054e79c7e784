"""Play over /ws: the same channel as TCP, under the same rules."""
from support.peer import Peer
from support.table import X_WINS
from support.web import Site
from support.websocket import WebPeer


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
