"""Readiness and socket activation, with the test in the place of the service manager."""
import json
import os
import signal
import socket
import threading

import pytest

from support.harness import BIN, PATIENCE_S, ROOT, wait_until
from support.operating import ctl, inheriting
from support.peer import Peer


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0), backlog=1000) as made:
        yield made


def test_the_manager_hears_of_readiness_reloads_life_and_stopping(world):
    name = f"meadow-test-{os.getpid()}"
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind("\0" + name)
        manager.settimeout(PATIENCE_S)

        def hear(word):
            while not (news := manager.recv(99)).startswith(word):
                assert news == b"WATCHDOG=1"

        server = world.server(env=dict(os.environ, NOTIFY_SOCKET="@" + name,
                                       WATCHDOG_USEC="900000"))
        hear(b"READY=1")
        hear(b"WATCHDOG=1")
        server.program.process.send_signal(signal.SIGHUP)
        hear(b"RELOADING=1\nMONOTONIC_USEC=")
        hear(b"READY=1")
        server.program.process.terminate()
        hear(b"STOPPING=1")
        assert server.program.wait() == 0


def test_the_unit_lets_an_upgrade_of_the_database_take_its_time():
    service = (ROOT / "deploy/systemd/meadowd.service").read_text().split("[Service]")[1]
    assert "TimeoutStartSec=infinity" in service.splitlines()


def test_a_connection_made_between_two_servers_waits_for_the_second(world, listener):
    server = world.server(**inheriting(players=listener))
    assert server.port == listener.getsockname()[1]
    server.stop()
    with socket.create_connection(listener.getsockname(), PATIENCE_S) as early:
        early.sendall(b"GET / HTTP/1.0\r\n\r\n")
        server.start()
        assert b"Meadow server" in early.recv(999)


def test_the_http_port_can_be_inherited_too(world, listener):
    with socket.create_server(("127.0.0.1", 0)) as site:
        server = world.server(**inheriting(http=site, players=listener))
        assert server.port == listener.getsockname()[1]
        server.stop()
        with socket.create_connection(site.getsockname(), PATIENCE_S) as early:
            early.sendall(b"GET /readyz HTTP/1.0\r\n\r\n")
            server.start()
            assert early.recv(999).split()[1] == b"200"


def test_a_client_that_never_signs_in_does_not_hold_up_a_stop(server):
    north = Peer(server.port)
    assert north.refusal("say", room="lawn", text="hi")
    server.program.process.terminate()
    assert north.expect("goodbye").come_back
    assert server.program.wait() == 0


def test_a_socket_of_the_wrong_kind_is_named(world):
    with socket.socket(type=socket.SOCK_DGRAM) as wrong:
        options = inheriting(players=wrong)
        program = world.spawn([*options.pop("wrapper"), BIN / "meadowd", "--data",
                               world.folder / "data"], **options)
        assert program.wait() == 1 and '"players" is not listening on TCP' in program.stderr()


def test_restarts_under_load_refuse_no_connection_and_lose_no_move(world, listener):
    server = world.server("--trust", "127.0.0.1", **inheriting(unknown=listener))
    load = world.spawn([BIN / "meadow-load", "--server", server.address, "--game", "mix", "--rooms",
                        12, "--spectators", 1, "--tick", 20, "--seconds", 120, "--json"])
    wait_until(lambda: "running" in load.stderr(), "the load to start")
    done, dialled = threading.Event(), []

    def keep_dialling():
        while not done.wait(0.01):
            with socket.socket() as probe:
                dialled.append(probe.connect_ex(listener.getsockname()))

    def moves_flow():
        status = ctl(server.data, "status")[0]
        return status["moves"] > 200 and status["players_online"] >= 24

    dialler = threading.Thread(target=keep_dialling)
    dialler.start()
    try:
        for stop in (server.stop, lambda: ctl(server.data, "drain"), server.kill):
            wait_until(moves_flow, "play")
            stop()
            server.start()
        wait_until(moves_flow, "play")
    finally:
        done.set()
        dialler.join()
    load.process.terminate()
    assert load.wait() == 0, load.stderr()
    assert json.loads(load.lines[-1])["errors"] == 0
    assert dialled and set(dialled) == {0}
