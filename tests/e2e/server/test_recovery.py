"""Dropped links, restarts, clocks and idle rooms cost a player nothing that they had."""
import contextlib
import signal
import socket
import threading
import time

import pytest

from support.harness import OPTIMISED_BIN, wait_until
from support.load import finish
from support.operating import ctl
from support.peer import Peer, dial, pb
from support.server_time import await_tick
from support.table import X_WINS, Table, outcome, seated


class Relay:
    """A network between a client and the server, which can lose bytes without a word."""

    def __init__(self, server):
        self.port = server.port
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"127.0.0.1:{self.listener.getsockname()[1]}"
        self.losing, self.lost, self.sockets = set(), set(), []
        threading.Thread(target=self.accept, daemon=True).start()

    def accept(self):
        with contextlib.suppress(OSError):
            while True:
                near, far = self.listener.accept()[0], dial(self.port)
                far.settimeout(None)
                self.sockets += (near, far)
                for ends in ((near, far, "requests"), (far, near, "answers")):
                    threading.Thread(target=self.carry, args=ends, daemon=True).start()

    def carry(self, source, target, what):
        with contextlib.suppress(OSError):
            while data := source.recv(65536):
                if what in self.losing:
                    self.lost.add(what)
                else:
                    target.sendall(data)

    def cut(self):
        old, self.sockets, self.losing = self.sockets, [], set()
        for end in old:
            with contextlib.suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)


def play_through_a_relay(world, server):
    relay = Relay(server)
    north = world.client(relay, "north", "--json", "play", "graze", "--room", "lawn")
    north.expect("state")
    return relay, north


@pytest.mark.parametrize("lost", ["requests", "answers"])
def test_an_unanswered_move_is_played_exactly_once(world, server, lost):
    relay, north = play_through_a_relay(world, server)
    south = Peer(server.port, "south")
    south.ask("join", room="lawn")
    north.expect("your_turn")
    relay.losing.add(lost)
    north.send("1b")
    if lost == "answers":
        south.expect("moved")
    wait_until(lambda: lost in relay.lost, f"the {lost} to be lost")
    relay.cut()
    north.expect("connection", status="reconnecting")
    north.expect("ok", line="1b")
    state = south.look("lawn")
    assert state.history.moves == ["1b"]
    south.move(state, "2c")
    north.expect("your_turn", ply=2)
    assert sum('"your_turn"' in line for line in north.lines) == 2


def test_heartbeats_find_a_dead_link_from_both_ends_and_keep_a_quiet_one(world, server):
    """With the default timers, because the client's cannot be shortened."""
    relay, north = play_through_a_relay(world, server)
    south = world.client(server, "south", "--json", "join", "lawn")
    north.expect("your_turn")
    relay.losing.update(("requests", "answers"))
    began = time.monotonic()
    north.expect("connection", timeout=40, status="reconnecting")
    client_s = time.monotonic() - began
    south.expect("presence", timeout=15, name="north", status="disconnected")
    print(f"the client took {client_s:.1f} s and the server {time.monotonic() - began:.1f} s")
    assert not any('"reconnecting"' in line for line in south.lines)
    relay.cut()
    south.expect("presence", name="north", status="connected")


def test_a_newer_connection_takes_the_seat_and_keeps_it(server):
    table = Table(server)
    older, descriptors = table.north, server.descriptors()
    watcher = Peer(server.port, "north", older.key)
    assert not watcher.ask("watch", room="lawn").entered.seated
    table.play("1a", "2a")
    table.reconnect("north")
    assert older.expect("left").reason.code == "seat_taken"
    assert older.refusal("move", **table.ref, ply=2, move="1b") == "not_seated"
    older.close()
    wait_until(lambda: server.descriptors() == descriptors + 1, "the older one to close")
    assert table.look().seats[0].connected
    table.play("1b")


def test_sigterm_tells_clients_and_exits_with_everything_saved(server):
    table = Table(server)
    table.play(*X_WINS[:3])
    table.south.ask("draw", **table.ref, ply=3)
    half_open = dial(server.port)
    before = table.look()
    server.stop()  # It would exit 1 rather than take two seconds.
    goodbye = table.north.expect("goodbye")
    assert (goodbye.reason.code, goodbye.come_back) == ("shutdown", True)
    half_open.close()
    server.start()
    table.reconnect()
    after = table.look()
    assert after.epoch > before.epoch
    for state in (before, after):
        state.epoch = state.sequence = state.spectators = 0
    assert after == before


def test_a_garden_killed_mid_bloom_finishes_with_no_one_there(server):
    north = Peer(server.port, "north")
    north.ask("play", game="garden", room="plot", options=[{"name": "tick", "value": "1000"}])
    state = north.look("plot")
    for ply in range(5):
        north.move(state, "rose", ply)
    north.expect("moved", ply=6, move="")
    server.crash_and_restart()
    guest = Peer(server.port, "")
    wait_until(lambda: guest.call("get_game", game_id=state.game_id).HasField("game"), "the bloom")
    state = guest.look("plot")
    assert (state.board, state.ply, state.tally.seasons) == ("R" * 25, 8, 1)


def test_clocks_start_after_the_first_move_and_gain_their_increment(world):
    server = world.server(settings={"rooms.lag_allowance": "0ms"})
    table = Table(server, clock={"base_ms": 60000, "increment_ms": 20000})
    await_tick(table.server, 300)
    assert (table.look().clocks_ms, table.look().clock_running) == ([60000, 60000], False)
    began = time.monotonic()
    assert table.play("1a").clock_running
    await_tick(table.server, 500)
    left_ms = table.play("2a").clocks_ms[1]
    assert 80000 - (time.monotonic() - began) * 1000 <= left_ms < 80000
    assert table.look().history.clocks_ms[1] == left_ms


def test_the_lag_allowance_is_not_charged(world):
    table = Table(world.server(settings={"rooms.lag_allowance": "5000ms"}), clock={"base_ms": 100})
    table.play("1a")
    await_tick(table.server, 300)
    assert table.play("2a").clocks_ms == [100, 100]


def test_a_clock_runs_out_in_silence_and_everyone_is_told(server):
    table, spectator = Table(server, clock={"base_ms": 300}), Peer(server.port, "")
    spectator.look("lawn")
    table.play("1a")
    for peer in (table.north, table.south, spectator):
        state = peer.expect("state", phase=pb.PHASE_OVER)
        assert (outcome(state), state.clocks_ms) == (("north", "timeout"), [300, 0])
    assert table.south.move(state, "2a").error.code == "game_over"


def test_the_servers_stall_is_charged_to_no_one(world, server):
    table, running = Table(server, clock={"base_ms": 60000}), world.server()
    began = time.monotonic()
    table.play("1a")
    server.program.process.send_signal(signal.SIGSTOP)
    await_tick(running, 2000)
    server.program.process.send_signal(signal.SIGCONT)
    charged_ms = 60000 - table.play("2a").clocks_ms[1]
    assert charged_ms < (time.monotonic() - began) * 1000 - 1500


def test_after_a_restart_clocks_wait_for_both_players(server):
    table = Table(server, clock={"base_ms": 60000})
    table.play("1a")
    await_tick(table.server, 300)
    clocks_ms = table.play("2a").clocks_ms
    server.crash_and_restart()
    table.reconnect("north")
    await_tick(table.server, 400)
    state = table.look()
    assert (state.clocks_ms, state.clock_running) == (clocks_ms, False)
    table.reconnect("south")
    assert table.look().clock_running


@pytest.mark.parametrize("restart", [False, True], ids=["link", "restart"])
def test_staying_away_forfeits_a_timed_game_but_not_an_untimed_one(world, restart):
    away_s = 5 if restart else 1  # North must be back within it, however busy the machine.
    server = world.server(settings={"rooms.away_timeout": f"{away_s}s"})
    untimed = Table(server, "slow")
    timed = Table(server, players=(untimed.north, untimed.south), clock={"base_ms": 600000})
    untimed.play("1a")
    timed.play("1a")
    began = time.monotonic()
    if restart:
        server.crash_and_restart()
        timed.reconnect("north")
    timed.south.close()
    assert outcome(timed.north.expect("state", phase=pb.PHASE_OVER)) == ("north", "abandoned")
    assert time.monotonic() - began > away_s - 0.01
    assert untimed.look().phase == pb.PHASE_PLAYING


def test_idle_rooms_leave_memory_and_only_unplayed_and_finished_ones_expire(world):
    server = world.server(settings={"rooms.idle_timeout": "20ms", "rooms.unplayed_expiry": "1s",
                                    "rooms.finished_expiry": "1s"})
    played = Table(server)
    played.play("1a")
    epoch = played.look().epoch
    finished = Table(server, "finished", players=(played.north, played.south))
    finished.play(*X_WINS)
    played.north.ask("play", game="graze", room="unplayed")
    played.north.close()
    played.south.close()
    guest = Peer(server.port, "")
    for room in ("unplayed", "finished"):
        # A look would bring the room back, and renew it. The operator's list does not.
        wait_until(lambda: room not in [row["room"] for row in ctl(server.data, "rooms")],
                   f"{room} to expire", every_s=0.1)
        assert guest.call("watch", room=room).error.code == "no_such_room"
    assert guest.ask("get_game", game_id=finished.game_id).game.history.moves == list(X_WINS)
    state = played.look()
    assert state.epoch > epoch and seated(state) == ["north", "south"]
    played.reconnect()
    played.play("2a")


def test_memory_returns_to_its_baseline_after_each_crowd(world):
    server = world.server("--trust", "127.0.0.1", folder=OPTIMISED_BIN,
                          settings={"rooms.idle_timeout": "50ms"})
    baseline = server.memory_kib()
    for _ in range(2):
        load = world.load(server, "--game", "mix", "--rooms", 2000, "--rate", 1000)
        wait_until(lambda: "moves/s" in load.stderr(), "a second of play")
        busy = server.memory_kib()
        finish(load)
        # What stays is SQLite's 2 MiB cache, and pages that are partly in use.
        allowed = baseline + 4608
        assert busy > allowed
        wait_until(lambda: server.memory_kib() < allowed, "the memory to go back")
        await_tick(server, 500)  # Only so that the figure printed is the last.
        print(f"{baseline} KiB at first, {busy} when busy, then {server.memory_kib()}")
