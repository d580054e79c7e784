"""No seen move is lost or doubled, whatever fails. MEADOW_CLUSTER_FAULTS=N runs N at random."""
import contextlib
import os
import random
import signal
import time

import pytest

from support.circuit import SETTINGS, Circuit
from support.clustering import (FAULTS, REAL_LEASE_MS, Load, bury_node, cut_from_nats, freeze_node,
                                resume, start_game)
from support.harness import wait_until
from support.peer import Closed, Peer
from support.server_time import await_tick, await_uptime
from support.web import get

SOAK = int(os.environ.get("MEADOW_CLUSTER_FAULTS", 0))
ROUNDS = [random.Random(1).choices(FAULTS, k=SOAK)] if SOAK else [FAULTS[:4], FAULTS[4:]]


@pytest.mark.parametrize("faults", ROUNDS, ids=lambda faults: faults[0].__name__)
def test_every_move_survives(cluster, faults):
    cluster.start(wired=True, balanced=True, settings=SETTINGS)
    loads = [Load(cluster), Load(cluster, "liars", "--players", 3, rooms=2, rate=20)]
    with Circuit(cluster.http_port, pause_s=0.2) as circuit:
        circuit.await_play()
        for fault in faults:
            print(fault.__name__, flush=True)
            fault(cluster, cluster.busiest())
            cluster.await_ready()
            for traffic in (*loads, circuit):
                traffic.await_play()
        print(tournaments := circuit.finish())
    assert tournaments["reconnects"] > 0
    summaries = [load.finish() for load in loads]
    print(*summaries, sep="\n")
    assert all(each["errors"] == 0 and each["moves"] > 0 for each in summaries)
    assert summaries[0]["reconnects"] > 0


@pytest.mark.parametrize("fault", [bury_node, freeze_node, cut_from_nats])
def test_a_timed_game_resumes_elsewhere_with_no_time_charged(cluster, fault):
    nodes = cluster.start(wired=fault != bury_node)
    north, south, state = start_game(nodes, clock={"base_ms": 60000})
    fault(cluster, nodes[0])
    south = resume(nodes[2], south, "lawn")
    resumed = south.look("lawn")
    assert resumed.epoch > state.epoch and list(resumed.history.moves) == ["1b"]
    assert list(resumed.clocks_ms) == [60000, 60000] and not resumed.clock_running
    resume(nodes[1], north, "lawn")
    assert south.look("lawn").clock_running


def test_a_player_whose_own_node_dies_is_not_charged(cluster):
    nodes = cluster.start()
    north, south, state = start_game(nodes, clock={"base_ms": 60000})
    bury_node(cluster, nodes[1])
    waiting = north.expect("state", lambda state: state.ply == 1 and not state.seats[1].connected)
    assert list(waiting.clocks_ms) == [60000, 60000] and not waiting.clock_running


def test_nor_is_one_who_is_back_before_their_node_is_missed(cluster):
    nodes = cluster.start()
    began = time.monotonic()
    north, south, state = start_game(nodes, clock={"base_ms": 60000})
    nodes[1].kill()
    await_tick(nodes[2], 2000)
    south = resume(nodes[2], south, "lawn")
    assert not south.move(state, "2c", ply=1).HasField("error")
    charged_ms = 60000 - north.expect("moved", ply=2).clocks_ms[1]
    assert charged_ms < (time.monotonic() - began) * 1000 - 1500


def test_a_stale_owner_commits_nothing(cluster):
    nodes = cluster.start(lease_ms=REAL_LEASE_MS)
    north, south, state = start_game(nodes)
    assert not south.move(state, "2c", ply=1).HasField("error")
    number = cluster.number(nodes[0])
    os.kill(nodes[0].pid, signal.SIGSTOP)
    try:
        north.send("move", room="lawn", game_id=state.game_id, ply=2, move="0b")
        cluster.await_removal(number)
        moved_on = resume(nodes[1], north, "lawn")
        assert not moved_on.move(state, "3c", ply=2).HasField("error")
    finally:
        os.kill(nodes[0].pid, signal.SIGCONT)
    with pytest.raises(Closed):
        north.expect("reply", id=north.last_id)
    assert "0b" not in [moved.move for moved in north.pending("moved")]
    nodes[1].stop()
    assert list(resume(nodes[0], south, "lawn").look("lawn").history.moves) == ["1b", "2c", "3c"]


def test_nodes_that_stall_together_keep_their_rooms_and_clients(cluster):
    nodes = cluster.start(count=2, lease_ms=REAL_LEASE_MS)
    north, south, state = start_game(nodes)
    for node in nodes:
        os.kill(node.pid, signal.SIGSTOP)
    try:
        wait_until(lambda: not cluster.postgres.ask(
            "SELECT id FROM nodes WHERE expires_ms > extract(epoch FROM now()) * 1000"),
            "both leases to run out")
    finally:
        for node in nodes:
            os.kill(node.pid, signal.SIGCONT)
    cluster.await_renewals(cluster.lease_s / 4)
    assert not south.move(state, "2c", ply=1).HasField("error")
    assert north.look("lawn").epoch == state.epoch


def test_the_balancer_hears_to_send_no_one_to_a_node_that_alone_is_cut_off(cluster):
    whole, cut = cluster.start(count=2, wired=True)
    cut.wires[0].cut()
    wait_until(lambda: get(cut.http_port, "/healthz?balancer").status == 404, "a 404")
    assert get(cut.http_port, "/healthz").status == 200
    assert get(whole.http_port, "/healthz?balancer").status == 200


def test_a_garden_blooms_on_after_its_node_dies_with_no_one_there(cluster):
    nodes = cluster.start(count=2)
    north = Peer(nodes[0].port, "north")
    north.ask("play", game="garden", room="plot", options=[{"name": "tick", "value": "700"}])
    state = north.expect("state")
    for ply in range(5):
        assert not north.move(state, "rose", ply).HasField("error")
    bury_node(cluster, nodes[0])
    wait_until(lambda: cluster.postgres.ask("SELECT count(*) FROM games") == ["1"], "the bloom")
    assert Peer(nodes[1].port, "").look("plot").board == "R" * 25


def test_more_running_games_than_fit_a_page_all_find_a_new_node(cluster):
    nodes = cluster.start(count=2)
    north = Peer(nodes[0].port, "north")
    for _ in range(250):
        north.ask("play", game="graze", bot_level="easy", clock={"base_ms": 60000})
        north.events.clear()
    bury_node(cluster, nodes[0])
    wait_until(lambda: cluster.postgres.ask(
        "SELECT count(*) FROM rooms JOIN nodes ON nodes.id = owner"
        f" WHERE owner <> {cluster.number(nodes[0])}") == ["250"], "every room to be loaded")


@pytest.mark.parametrize("engine", ["postgres", "nats"])
def test_play_pauses_says_so_and_resumes_while_an_engine_is_away(cluster, engine):
    nodes = cluster.start(count=2, lease_ms=REAL_LEASE_MS,
                          settings={"rooms.away_timeout": "3000ms"})
    north, south, state = start_game(nodes, clock={"base_ms": 60000})
    getattr(cluster, engine).crash()
    for player in (north, south):
        player.expect("notice", code="paused")
    wait_until(lambda: not any(map(cluster.is_ready, nodes)), "/readyz to report it")
    await_uptime(nodes[0], 4)  # Longer than a player may be away.
    getattr(cluster, engine).start()
    north.expect("notice", code="resumed")
    south = resume(nodes[1], south, "lawn")
    assert not south.move(state, "2c", ply=1).HasField("error")
    cluster.await_ready()
    assert Peer(nodes[0].port, "").look("lawn").history.clocks_ms[1] > 57000


def test_nodes_return_to_a_nats_that_refused_them_for_a_while(cluster):
    nodes = cluster.start(count=2)
    nats = cluster.nats
    nats.crash()
    nats.options = ("--pass", "mistyped")
    nats.start()
    log = nats.folder / "nats.log"
    wait_until(lambda: log.read_text().count("authentication error") >= 8, "repeated refusals")
    nats.crash()
    nats.options = ()
    nats.start()
    cluster.await_ready()
    start_game(nodes)


def test_a_transaction_that_outlasts_the_lease_but_keeps_going_commits(cluster):
    nodes = cluster.start(count=2, lease_ms=REAL_LEASE_MS)
    cluster.postgres.ask(
        "CREATE FUNCTION dawdle() RETURNS trigger LANGUAGE plpgsql"
        " AS 'BEGIN PERFORM pg_sleep(2.3); RETURN NULL; END';"
        "CREATE TRIGGER slow AFTER INSERT ON accounts EXECUTE FUNCTION dawdle();"
        "CREATE TRIGGER slow AFTER INSERT ON keys EXECUTE FUNCTION dawdle()")
    with contextlib.suppress(Closed):  # So slow a node sends its clients to the others.
        Peer(nodes[1].port, "north")
    wait_until(lambda: cluster.postgres.ask("SELECT name FROM accounts") == ["north"], "the commit")
    assert "cannot save" not in nodes[1].program.stderr()
