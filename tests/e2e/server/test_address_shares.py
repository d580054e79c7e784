"""However much one address asks of the players' port, another does not wait behind it."""
import pytest

from support.harness import wait_until
from support.operating import ctl
from support.ordering import frozen, place_of_last
from support.peer import Closed, Peer, dial, framed, new_key
from support.table import Table

GREEDY, OTHER = "127.0.0.2", "127.0.0.3"


def await_connections(server, count):
    wait_until(lambda: ctl(server.data, "status")[0]["connections"] == count, "all to be accepted")


@pytest.mark.parametrize("balanced", [False, True])
def test_a_handshake_does_not_wait_for_all_of_another_addresss(world, balanced):
    server = world.server(settings={"server.proxy_from": "127.0.0.9"})
    requests = []
    for source in [GREEDY] * 200 + [OTHER]:
        connection = dial(server.port, "127.0.0.9" if balanced else source)
        if balanced:
            connection.sendall(f"PROXY TCP4 {source} 127.0.0.1 4000 7337\r\n".encode())
        requests.append((connection, framed(new_key().public.data)))
    await_connections(server, len(requests))
    assert place_of_last(server, requests) < 5


def test_one_address_cannot_take_every_slot_for_signing_in(world):
    server = world.server(settings={"limits.signing_in": 16})
    held = [Peer(server.port, source=GREEDY) for _ in range(14)]
    with pytest.raises(Closed, match="server_busy"):
        Peer(server.port, source=GREEDY)
    Peer(server.port, "north", source=OTHER)
    held[0].ask("hello", version=1, name="south")
    Peer(server.port, "east", source=GREEDY)


def test_a_frame_does_not_wait_for_all_of_another_addresss_connections(server):
    guests = [Peer(server.port, "", source=source) for source in [GREEDY] * 100 + [OTHER]]
    heartbeats = [(guest.socket, guest.seal(b"")) for guest in guests]
    assert place_of_last(server, heartbeats) <= 16


def test_a_move_does_not_wait_for_all_that_one_connection_has_sent(server):
    north, south = Peer(server.port, "north", source=OTHER), Peer(server.port, "south",
                                                                  source=GREEDY)
    table = Table(server, players=(north, south))
    with frozen(server):
        south.write(b"".join(south.sealed_request("say", room="lawn", text="x" * 500)
                             for _ in range(20)))
        north.send("move", **table.ref, ply=0, move="1a")
    south.expect("reply", id=south.last_id)
    south.sync()
    kinds = [event.WhichOneof("kind") for event in south.events]
    heard = [kind for kind in kinds if kind in ("chat", "moved")]
    assert heard.count("chat") == 20 and heard.index("moved") < 4
