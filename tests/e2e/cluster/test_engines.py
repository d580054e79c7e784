"""Connecting to PostgreSQL and NATS, and what a node does when they misbehave."""
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from support.clustering import LONG_LEASE_MS, control, refusal, start_game
from support.engines import PASSWORD, Nats, Postgres, Wire, free_port
from support.harness import PATIENCE_S, wait_until
from support.nats_accounts import make_accounts
from support.peer import Closed, Peer


def test_bad_addresses_and_passwords_give_one_line_and_secrets_stay_secret(cluster, world):
    postgres, nats = cluster.postgres, cluster.nats
    assert "password authentication failed" in refusal(
        world, postgres.uri(password="wrong-word"), nats.url())
    assert "Connection refused" in refusal(world, postgres.uri(free_port()), nats.url())
    assert "malformed" in refusal(world, postgres.uri() + "?no-such=%zz", nats.url())
    assert "Authentication" in refusal(world, postgres.uri(), nats.url(password="wrong-word"))
    assert "cannot use NATS at 127.0.0.1" in refusal(world, postgres.uri(), nats.url(free_port()))
    assert "cannot read /no/such.creds" in refusal(
        world, postgres.uri(), nats.url(), "--set", "cluster.nats_credentials=/no/such.creds")
    node, = cluster.start(count=1)
    assert PASSWORD not in Path(f"/proc/{node.pid}/cmdline").read_text() + node.program.stderr()
    postgres.ask("UPDATE meadow_schema SET version = 99")
    assert "newer Meadow" in refusal(world, postgres.uri(), nats.url())


def make_certificate(folder, name):
    files = folder / f"{name}.crt", folder / f"{name}.key"
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                    "ec_paramgen_curve:prime256v1", "-nodes", "-subj", "/CN=localhost", "-addext",
                    "subjectAltName=DNS:localhost", "-out", files[0], "-keyout", files[1]],
                   check=True, capture_output=True)
    return files


def test_both_engines_work_over_tls_and_a_strange_certificate_is_refused(world):
    postgres = Postgres()
    certificate, key = make_certificate(postgres.folder, "engines")
    stranger = make_certificate(world.folder, "stranger")[0]
    postgres.give(key)
    for name, value in (("ssl_cert_file", certificate), ("ssl_key_file", key), ("ssl", "on")):
        postgres.set(name, value)
    nats = Nats(world.folder, "--tlsverify", "--tlscert", certificate, "--tlskey", key,
                "--tlscacert", certificate)
    try:
        uri = postgres.uri().replace("127.0.0.1", "localhost") + "?sslmode=verify-full&sslrootcert="
        url = nats.url().replace("127.0.0.1", "localhost")
        mine = ("--set", f"cluster.nats_certificate={certificate}", "--set",
                f"cluster.nats_key={key}")
        assert "certificate verify failed" in refusal(world, f"{uri}{stranger}", url)
        assert "SSL" in refusal(world, f"{uri}{certificate}", url, *mine, "--set",
                                f"cluster.nats_ca={stranger}")
        assert "SSL" in refusal(world, f"{uri}{certificate}", nats.url(), *mine, "--set",
                                f"cluster.nats_ca={certificate}"), "it is not for that address"
        nodes = [world.server("--postgres", f"{uri}{certificate}", "--nats", url, *mine, "--set",
                              f"cluster.nats_ca={certificate}") for _ in range(2)]
        start_game(nodes)
        for node in nodes:
            node.stop()
    finally:
        postgres.close()
        nats.close()


def test_a_tls_address_is_never_spoken_to_in_the_clear(cluster, world):
    url = cluster.nats.url().replace("nats://", "tls://")
    assert "Secure Connection" in refusal(world, cluster.postgres.uri(), url)


def test_a_credentials_file_signs_in_to_nats(cluster, world):
    config, credentials = make_accounts()
    files = {"nats.conf": config, "plain": credentials, "strange": make_accounts()[1],
             "windows": credentials.replace("\n", "\r\n"), "marked": "\ufeff" + credentials}
    for name, text in files.items():
        (world.folder / name).write_bytes(text.encode())
    cluster.nats.close()
    cluster.nats = Nats(world.folder, login=("-c", world.folder / "nats.conf"))
    uri, url = cluster.postgres.uri(), f"nats://127.0.0.1:{cluster.nats.port}"
    setting = f"cluster.nats_credentials={world.folder}/"
    assert "Authentication" in refusal(world, uri, url, "--set", setting + "strange")
    # One refusal proves nothing, since libnats drops one signature in 256.
    wait_until(lambda: (world.folder / "nats.log").read_text().count("authentication error") == 4,
               "four tries")
    assert "byte order mark" in refusal(world, uri, url, "--set", setting + "marked")
    assert "line 1 ends in a carriage" in refusal(world, uri, url, "--set", setting + "windows")
    cluster.nodes = [world.server("--postgres", uri, "--nats", url, "--set", setting + "plain",
                                  settings={"cluster.lease": f"{LONG_LEASE_MS}ms"})
                     for _ in range(2)]
    start_game(cluster.nodes)


def test_a_database_that_falls_silent_after_the_password_is_given_up(cluster, world):
    cluster.wires.append(wire := Wire(cluster.postgres.port))
    wire.swallow(b"lock_timeout", then_cut=True)
    assert "no answer" in refusal(world, cluster.postgres.uri(wire.port), cluster.nats.url())


@pytest.mark.parametrize("state", ["disk_full", "data_corrupted"])
def test_a_passing_error_is_retried_and_any_other_stops_the_node(cluster, state):
    node, = cluster.start(count=1)
    cluster.postgres.ask(
        "CREATE SEQUENCE tries; CREATE FUNCTION balk() RETURNS trigger LANGUAGE plpgsql AS"
        f" $$BEGIN IF nextval('tries') = 1 THEN RAISE {state}; END IF; RETURN NULL; END$$;"
        "CREATE TRIGGER balk AFTER INSERT ON keys EXECUTE FUNCTION balk()")
    if state == "disk_full":
        assert Peer(node.port, "north").welcome.name == "north"
        assert cluster.postgres.ask("SELECT name FROM accounts") == ["north"]
    else:
        with pytest.raises(Closed):
            Peer(node.port, "north")
        assert node.program.wait() == 1
    assert f"cannot save: PostgreSQL: {state}" in node.program.stderr()


def test_a_command_runs_once_whatever_became_of_its_commit(cluster):
    node = cluster.start(count=2, wired=True, lease_ms=LONG_LEASE_MS)[1]
    wire, insert = node.wires[0], b"INSERT INTO signup_codes"
    never_arrived = wire.swallow(insert)
    control(node, "signup-code", check=True)
    assert never_arrived.is_set()

    wire.swallow(b"COMMIT\0")  # A new connection spells its statements out again.
    wait_until(lambda: node.program.stderr().count("saving works again") == 2, "a new connection")
    number = cluster.number(node)
    reply_lost = wire.swallow(insert, rb"C\0\0\0\x0bCOMMIT\0", then_cut=True)
    with ThreadPoolExecutor() as pool:
        command = pool.submit(control, node, "signup-code", check=True)
        assert reply_lost.wait(PATIENCE_S)
        cluster.expire(number)
        wire.mend()
        command.result()
    assert cluster.postgres.ask("SELECT count(*) FROM signup_codes") == ["2"]
    wait_until(lambda: cluster.number(node) != number, "the node to join afresh")


def test_a_node_stops_cleanly_while_postgresql_is_down_or_silent(cluster):
    silent, down = cluster.start(count=2, wired=True)
    silent.wires[0].cut()
    silent.stop()
    cluster.postgres.crash()
    wait_until(lambda: "cannot save" in down.program.stderr(), "the node to notice")
    down.stop()


def test_a_node_stops_cleanly_while_it_is_dialling_nats(cluster):
    node, = cluster.start(count=1)
    cluster.nats.crash()
    with socket.create_server(("127.0.0.1", cluster.nats.port)) as listener:
        listener.settimeout(PATIENCE_S)
        with listener.accept()[0] as call:
            call.sendall(b'INFO {"tls_required":true}\r\n')
            assert call.recv(1)
            node.stop()
