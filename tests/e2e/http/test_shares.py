"""However much one address asks of the HTTP port, another does not wait behind it."""
import resource

import pytest

from support.harness import wait_until
from support.ordering import place_of_last
from support.peer import dial
from support.table import Table
from support.web import Site

GREEDY, OTHER = "127.0.0.2", "127.0.0.3"


def request_for(path):
    return f"GET {path} HTTP/1.1\r\nHost: x\r\n\r\n".encode()


def accepted(site, sources):
    connections = [dial(site.port, source) for source in sources]
    wait_until(lambda: site.metrics()["meadow_http_connections"] == len(sources) + 1, "accepts")
    return connections


@pytest.mark.parametrize("path", ["/healthz", "/api/rooms", "/watch/lawn"])
def test_a_request_does_not_wait_for_all_of_another_addresss(world, path):
    site = Site(world)
    Table(site.server)
    connections = accepted(site, [GREEDY] * 150 + [OTHER])
    assert place_of_last(site.server, [(each, request_for(path)) for each in connections]) < 20


def test_a_long_replay_is_written_in_steps_with_other_work_in_between(world):
    site = Site(world, "--trust", "127.0.0.1")
    table = Table(site.server, game="sboard")
    while legal := table.north.look("lawn").legal or table.south.look("lawn").legal:
        table.play(legal[0])
    replay = f"/api/games/{table.game_id}?states"
    assert [state["ply"] for state in site.json(replay)["states"]] == list(range(table.ply + 1))

    def short_answer_overtakes():
        long, short = accepted(site, [GREEDY, OTHER])
        with long, short:
            return place_of_last(site.server, [(long, request_for(replay)),
                                               (short, request_for("/api/rooms"))]) == 0
    wait_until(short_answer_overtakes, "a list to overtake the replay")


def test_one_address_cannot_take_every_slot_for_streams(world):
    site = Site(world, settings={"http.connections": 32})
    Table(site.server)
    crowd = []
    while (spectator := site.stream("/watch/lawn", source=GREEDY)).status == 200:
        crowd.append(spectator)
    assert (spectator.status, len(crowd)) == (429, 25)
    assert site.stream("/watch/lawn", source=OTHER).status == 200
    for spectator in crowd[:10]:
        spectator.close()
    wait_until(lambda: site.stream("/watch/lawn", source=GREEDY).status == 200, "a free slot")


def test_one_address_cannot_take_every_connection_to_the_metrics_port(world):
    site = Site(world, "--metrics", "127.0.0.1:0")
    port = int(site.server.program.next_line().rsplit(":", 1)[1])
    crowd = [dial(port, GREEDY) for _ in range(20)]
    assert crowd[-1].recv(12) in (b"HTTP/1.1 429", b"HTTP/1.1 503")
    with dial(port, OTHER) as scraper:
        scraper.sendall(request_for("/metrics"))
        assert scraper.recv(12) == b"HTTP/1.1 200"


def test_out_of_descriptors_a_request_waits_and_play_goes_on(world):
    site = Site(world)
    table = Table(site.server)
    spectator = site.events("/watch/lawn")
    spectator.event("state")
    usual = resource.prlimit(site.server.pid, resource.RLIMIT_NOFILE)
    resource.prlimit(site.server.pid, resource.RLIMIT_NOFILE, (3, usual[1]))
    try:
        waiting = dial(site.port)
        waiting.sendall(request_for("/healthz"))
        wait_until(lambda: "Too many open files" in site.server.program.stderr(), "a warning")
        table.play("1a")
        assert spectator.event("state", ply=1)["last"] == "1a"
    finally:
        resource.prlimit(site.server.pid, resource.RLIMIT_NOFILE, usual)
    assert waiting.recv(12) == b"HTTP/1.1 200"
