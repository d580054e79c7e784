"""Metrics, probes, the alert rules and the nginx example, with the real tools."""
import json
import re
import shutil
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import pytest

from support.engines import accepts, free_port
from support.faulty_disk import Disk
from support.harness import PATIENCE_S, ROOT, wait_until
from support.nginx import start_nginx
from support.operating import inheriting
from support.peer import dial
from support.table import X_WINS, Table
from support.web import Site, get

MONITORING = ROOT / "deploy" / "monitoring"


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_S, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def test_metrics_count_what_happened_and_name_no_user(world):
    site = Site(world)
    table = Table(site.server)
    table.play("1a")
    assert table.south.refusal("move", **table.ref, ply=1, move="1a") == "occupied"
    table.play(*X_WINS[1:])
    site.get("/watch/unheard-of", method="BREW")
    metrics = site.metrics()
    expected = {
        "meadow_connections": 2, "meadow_rooms_in_memory": 1, "meadow_moves_total": 5,
        "meadow_ready": 1,
        "meadow_games_finished_total": 1, 'meadow_refusals_total{code="occupied"}': 1,
        "meadow_move_latency_seconds_count": 5, "meadow_commit_batch_moves_sum": 5,
        'meadow_http_responses_total{class="4xx"}': 1,
        'meadow_http_refusals_total{code="bad_method"}': 1,
        'meadow_http_refusals_total{code="banned"}': 0}
    assert {name: metrics[name] for name in expected} == expected
    for name in ("commit_duration", "move_latency", "loop_lag"):
        assert 0 < metrics[f"meadow_{name}_seconds_sum"] < PATIENCE_S
    text = site.get("/metrics").text
    assert not re.search("north|lawn|unheard|BREW", text)
    run("promtool", "check", "metrics", input=text)
    for name in re.findall(r"(?:meadow|process)_\w+", (MONITORING / "alerts.yml").read_text()):
        assert f"\n{name}" in text


def test_the_alerts_pass_their_tests():
    run("promtool", "test", "rules", MONITORING / "alerts_test.yml")
    tests = (MONITORING / "alerts_test.yml").read_text()
    for alert in re.findall(r"alert: (\w+)", (MONITORING / "alerts.yml").read_text()):
        assert f"alertname: {alert}\n" in tests


def test_prometheus_scrapes_with_the_example_config(world, tmp_path):
    site, port = Site(world), free_port()
    Table(site.server).play(*X_WINS)
    config = (MONITORING / "prometheus.yml").read_text()
    (tmp_path / "prometheus.yml").write_text(
        config.replace(":7338", f":{site.port}").replace("15s", "1s"))
    shutil.copy(MONITORING / "alerts.yml", tmp_path)
    world.spawn(["prometheus", f"--config.file={tmp_path}/prometheus.yml",
                 f"--storage.tsdb.path={tmp_path}/tsdb", f"--web.listen-address=127.0.0.1:{port}"])

    def moves():
        response = get(port, "/api/v1/query?query=" + quote('meadow_moves_total{job="meadow"}'))
        return response.status == 200 and json.loads(response.text)["data"]["result"]

    assert wait_until(lambda: accepts(port) and moves(), "a scrape", 90)[0]["value"][1] == "5"
    assert "MeadowPaused" in get(port, "/api/v1/rules").text


def test_metrics_can_have_a_port_of_their_own(world):
    site = Site(world, "--metrics", "127.0.0.1:0")
    port = int(site.server.program.next_line().removeprefix("metrics on 127.0.0.1:"))
    paths = ("/metrics", "/readyz", "/", "/api/rooms")
    assert [site.get(path).status for path in paths] == [404, 200, 200, 200]
    assert [get(port, path).status for path in paths] == [200, 200, 404, 404]


@pytest.mark.threads
def test_while_the_disk_is_full_probes_say_so_and_spectators_see_nothing_unsaved(world, tmp_path):
    disk = Disk(tmp_path)
    site = Site(world, env=disk.env)
    table = Table(site.server)
    spectator = site.stream("/watch/lawn")
    spectator.block()
    with disk.being("full"):
        table.north.send("move", **table.ref, ply=0, move="1a")
        wait_until(lambda: site.metrics()["meadow_moves_total"], "the move to arrive")
        with ThreadPoolExecutor(8) as pool:  # More than can run at once.
            assert {answer.status for answer in pool.map(site.get, ["/api/rooms"] * 8)} == {503}
        assert "paused" in spectator.block()
        assert (site.get("/readyz").status, site.get("/healthz").status) == (503, 200)
        assert (site.metrics()["meadow_paused"], site.metrics()["meadow_ready"]) == (1, 0)
    assert "resumed" in spectator.block() and "move 1:" in spectator.block()
    assert site.get("/readyz").status == 200
    assert site.metrics()["meadow_move_latency_seconds_sum"] > 1.9


def test_a_server_that_is_stopping_is_not_ready(world, tmp_path):
    disk = Disk(tmp_path)
    site = Site(world, env=disk.env)
    table = Table(site.server)
    with disk.being("slow"):
        table.north.send("move", **table.ref, ply=0, move="1a")
        wait_until(lambda: site.metrics()["meadow_moves_total"], "the move to arrive")
        site.server.program.process.terminate()
        wait_until(lambda: "stopping" in site.get("/readyz").text, "readiness to end")
        assert site.get("/readyz").status == 503
    site.server.program.wait()


def test_a_probe_on_an_inherited_socket_waits_until_the_server_is_ready(world):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        early = dial(port)
        early.sendall(b"GET /readyz HTTP/1.0\r\n\r\n")
        server = world.server(**inheriting(http=listener))
        assert server.program.next_line() == f"http on 127.0.0.1:{port}"
        assert early.recv(100).startswith(b"HTTP/1.1 200")


def test_the_nginx_example_streams_over_tls_and_hides_the_metrics(world, tmp_path):
    site = Site(world)
    table = Table(site.server)
    site.url = start_nginx(world, tmp_path, site.port)
    tls = ("--cacert", tmp_path / "fullchain.pem")
    text = site.curl("/watch/lawn", *tls, "--http1.1")
    events = site.curl("/watch/lawn", *tls, "-H", "Accept: text/event-stream")
    text.next_line()
    events.next_line()
    for ply, move in enumerate(X_WINS, 1):
        table.play(move)
        text.next_line(lambda line: f"move {ply}:" in line)
        events.next_line(lambda line: f'"ply":{ply},' in line)
    assert text.wait() == 0
    for path in ("/metrics", "/%6detrics", "/metrics?x", "/api/../metrics"):
        probe = site.curl(path, *tls, "--path-as-is", "-o", "/dev/null", "-w", "%{http_code}")
        assert probe.next_line() == "404"
