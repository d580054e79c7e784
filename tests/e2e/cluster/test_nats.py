"""A real cluster of NATS servers, and servers that are set up in unhelpful ways."""
import contextlib
import json
import socket
import urllib.parse
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.clustering import await_online, control, refusal, resume, start_game
from support.engines import PASSWORD, Nats, free_port
from support.harness import PATIENCE_S, wait_until
from support.peer import Peer
from support.web import get


@pytest.fixture
def start_nats(world):
    started = []

    def start(*options, **login):
        started.append(Nats(world.folder, *options, **login))
        return started[-1]
    yield start
    for nats in started:
        nats.close()


def joining(own, *others):
    routes = ",".join(f"nats://127.0.0.1:{port}" for port in others)
    return ("--cluster_name", "meadow", "--cluster", f"nats://127.0.0.1:{own}",
            *(("--routes", routes) if routes else ()))


def count(nats, what):
    return json.loads(get(nats.monitor_port, "/varz").text)[what]


def test_play_outlives_each_of_several_servers(cluster, start_nats):
    ports = [free_port() for _ in range(3)]
    servers = [start_nats("--no_advertise", *joining(port, *ports)) for port in ports]
    wait_until(lambda: all(count(nats, "routes") == 2 for nats in servers), "the routes")
    cluster.url = (f"{servers[0].url(free_port())},{servers[0].url()}, {servers[1].url()},"
                   f"127.0.0.1:{servers[2].port}")
    one, two = cluster.start(count=2)
    north, south, state = start_game((one, two))
    for ply, move in enumerate(("2a", "2b"), 1):
        servers.sort(key=lambda nats: count(nats, "connections"))
        servers.pop().crash()
        wait_until(lambda: sum(count(nats, "connections") for nats in servers) == 2,
                   "both nodes to find another server")
        south, north = resume(two, south, "lawn"), resume(one, north, "lawn")
        assert not (north, south)[ply % 2].move(state, move, ply).HasField("error")
        south.expect("moved", ply=ply + 1)


def test_a_node_given_one_server_finds_the_others(cluster, start_nats):
    ports = free_port(), free_port()
    first, second = (start_nats(*joining(port, *ports)) for port in ports)
    wait_until(lambda: count(first, "routes") == 1, "the route")
    cluster.url = first.url()
    cluster.start(count=1)
    first.crash()
    wait_until(lambda: count(second, "connections") == 1, "the node to move")


def test_nodes_that_reach_nats_but_not_each_other_are_not_ready(cluster, start_nats):
    ports = free_port(), free_port()
    near, far = (start_nats(*joining(port)) for port in ports)
    cluster.url = near.url()
    one, = cluster.start(count=1)
    cluster.url = far.url()
    stray = cluster.start(count=1, ready=False)[1]
    north = Peer(stray.port, "north")
    error = north.call("list_online").error
    assert (error.code, error.temporary) == ("server_busy", True)
    assert "Not every node answered" in control(stray, "who").stderr
    for node in (one, stray):
        assert "cannot be heard" in node.program.stderr() and not cluster.is_ready(node)

    cluster.url = near.url()
    three = cluster.start(count=1, ready=False)[2]
    wait_until(lambda: cluster.is_ready(one) and cluster.is_ready(three), "the majority")
    assert not cluster.is_ready(stray)

    start_nats(*joining(free_port(), *ports))
    cluster.await_ready()
    await_online(north, "north")


@pytest.mark.parametrize("password, typed", [
    ('p@ss/w:rd,"\\% é', urllib.parse.quote('p@ss/w:rd,"\\% é', safe="")),
    ("100%41,p@ss", "100%41,p@ss")], ids=["encoded", "as-typed"])
def test_a_password_may_be_percent_encoded_or_not(cluster, start_nats, password, typed):
    cluster.url = start_nats(login=("--user", "meadow", "--pass", password)).url(password=typed)
    cluster.start(count=1)


def test_a_token_signs_in_and_logins_that_differ_are_refused(cluster, start_nats, world):
    nats = start_nats(login=("--auth", PASSWORD))
    cluster.url = f"nats://{PASSWORD}@127.0.0.1:{nats.port}"
    cluster.start(count=1)
    assert "different logins" in refusal(world, cluster.postgres.uri(),
                                         f"{cluster.url},{nats.url(password='wrong-word')}")


def test_a_server_that_takes_only_small_messages_is_not_used(cluster, world):
    node, = cluster.start(count=1)
    (world.folder / "small.conf").write_text("max_payload: 65536")
    cluster.nats.crash()
    cluster.nats.options = ("-c", world.folder / "small.conf")
    cluster.nats.start()
    assert "max_payload is 65536" in refusal(world, cluster.postgres.uri(), cluster.nats.url())
    wait_until(lambda: "max_payload" in node.program.stderr() and not cluster.is_ready(node),
               "the running node to notice")


def test_a_tls_handshake_that_stalls_is_given_up(cluster, world):
    def stall(listener):
        listener.settimeout(PATIENCE_S)
        with listener.accept()[0] as call:
            call.settimeout(PATIENCE_S)
            call.sendall(b'INFO {"tls_required":true}\r\n')
            assert call.recv(1) == b"\x16"
            with contextlib.suppress(ConnectionResetError):
                while call.recv(4096):
                    pass

    cluster.start(count=1)
    cluster.nats.crash()
    with (socket.create_server(("127.0.0.1", cluster.nats.port)) as at_reconnection,
          socket.create_server(("127.0.0.1", 0)) as at_start, ThreadPoolExecutor() as pool):
        calls = pool.map(stall, (at_reconnection, at_start))
        url = cluster.nats.url(at_start.getsockname()[1])
        assert "SSL" in refusal(world, cluster.postgres.uri(), url)
        list(calls)
