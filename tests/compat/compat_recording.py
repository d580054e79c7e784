"""Records real clients at a real server, through a relay that ends the encryption of both.

The recording is one list, in order of time. Each entry names a client as `who`, and has one of:
`typed` (a line of its input), `request`, `event` and `printed` (a line of its output).
"""
# mypy: allow-untyped-calls
import json
import select
import socket
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from compat_messages import Codec
from support.harness import wait_until
from support.peer import Channel, FakeServer, Peer, key_of

# Who types what, and who must then print which type of line, if a timer brings it.
SCRIPT = """
north: play graze --room lawn --clock 60+2 --rated
north: 1a
north: invite
south: rooms
south: join lawn
south: 1a
north: 1a
south: 1a
south: say good luck
west: watch lawn -> north audience, south audience
south: 2a
north: games
north: 1b
south: draw
south: 2b
north: 1c
north: again
south: again
south: resign
north: history --limit 1
north: more
north: profile south
north: leaderboard graze
north: export GAME_ID
north: replay GAME_ID
north: last
north: who
north: lobby
south: leave
west: lobby
south: play sboard --room nook --private --target 1
south: bot easy
south: leave
north: play garden --room plot --tick 1
north: rose
north: 1
north: 3
north: 0
north: 2 -> north tally
west: join plot
north: remove west
north: leave
north: challenge south graze --clock 60+0
south: decline
south: block west
south: unblock west
south: mute west
south: link
south: keys
south: revoke 00000000000000000000000000000000
south: join nowhere
south: rules graze
south: help
"""
NAMES = ("north", "south", "west")
RELAY_KEY = key_of("relay")
BARRIER_ID = 2**31


def start_client(world: Any, name: str) -> tuple[Any, Any]:
    """A real client in its lobby, and the server's end of its connection."""
    fake = FakeServer()
    with fake.listener:
        program = world.client(fake, name, "--json")
        return program, fake.accept(RELAY_KEY)


def has_input(channel: Any) -> bool:
    return bool(channel.unread or select.select([channel.socket], [], [], 0)[0])


class Relay:
    """One client's connection. It runs only when pumped, so the log has a single order."""

    def __init__(self, world: Any, server: Any, name: str, codec: Codec, log: list[Any]) -> None:
        self.name, self.codec, self.log = name, codec, log
        self.program, self.client = start_client(world, name)
        self.server = Peer(server.port, key=key_of(name))
        self.lines_read = self.barriers_passed = 0

    def note(self, **entry: Any) -> None:
        self.log.append({"who": self.name, **entry})

    def pump(self) -> None:
        while has_input(self.client):
            if request := self.client.read_plaintext():
                self.note(request=self.codec.decode("Request", request))
            self.server.write(self.server.seal(request))
        while has_input(self.server):
            events = self.codec.decode("Envelope", self.server.read_plaintext())["events"]
            for index, event in enumerate(events):
                if event.get("reply", {}).get("id") == BARRIER_ID:
                    events[index] = {"notice": {"code": "barrier"}}
                else:
                    self.note(event=event)
            envelope = self.codec.encode("Envelope", {"events": events}) if events else b""
            self.client.write(self.client.seal(envelope))
        for line in self.program.lines[self.lines_read:]:
            self.lines_read += 1
            if json.loads(line).get("code") == "barrier":
                self.barriers_passed += 1
            else:
                self.note(printed=json.loads(line))

    def send_barrier(self) -> None:
        """The client prints its answer after all that the server had said before."""
        request = self.codec.encode("Request", {"id": BARRIER_ID, "list_online": {}})
        self.server.write(self.server.seal(request))


def record(world: Any, codec: Codec) -> list[Any]:
    server = world.server()
    log: list[Any] = []
    relays: dict[str, Relay] = {}

    def pump_until(condition: Callable[[], bool], what: str) -> None:
        def pumped() -> bool:
            for relay in relays.values():
                relay.pump()
            return condition()
        wait_until(pumped, what)

    def await_line(since: int, who: str, *types: str) -> None:
        pump_until(lambda: any(entry["who"] == who and entry.get("printed", {}).get("type") in types
                               for entry in log[since:]), f"{who} to print {types}")

    def settle() -> None:
        passed = {relay: relay.barriers_passed for relay in relays.values()}
        for relay in passed:
            relay.send_barrier()
        pump_until(lambda: all(r.barriers_passed > n for r, n in passed.items()), "a barrier")

    for name in NAMES:
        relays[name] = Relay(world, server, name, codec, log)
        await_line(0, name, "connection")
    for step in SCRIPT.strip().splitlines():
        typed, _, awaited = step.partition(" -> ")
        who, line = typed.split(": ")
        if "GAME_ID" in line:
            line = line.replace("GAME_ID", next(
                entry["printed"]["game_id"] for entry in log
                if entry.get("printed", {}).get("type") == "state" and entry["printed"]["result"]))
        since = len(log)
        relays[who].note(typed=line)
        relays[who].program.send(line)
        await_line(since, who, "ok", "error")
        for pair in filter(None, awaited.split(", ")):
            await_line(since, *pair.split())
        settle()
        settle()  # Ratings come one commit after the result.
    return log


class Tapped(Channel):
    def __init__(self, connection: socket.socket, frames: list[str]) -> None:
        super().__init__(connection)
        self.frames = frames

    def write(self, data: bytes) -> None:
        self.frames.append(data.hex())
        super().write(data)


def fixed_handshake() -> list[str]:
    """The frames between two independent ends whose keys are all fixed: the handshake, then a
    message and a heartbeat each way. The real programs must be able to talk to such ends."""
    frames: list[str] = []
    near, far = socket.socketpair()
    with near, far, ThreadPoolExecutor() as pool:
        client, server = Tapped(near, frames), Tapped(far, frames)
        responding = pool.submit(server.handshake, key_of("server"), initiator=False,
                                 ephemeral=key_of("server's ephemeral"))
        client.handshake(key_of("client"), ephemeral=key_of("client's ephemeral"))
        responding.result()
        for plaintext in (b"\x08\x01", b""):
            for end in (client, server):
                end.write(end.seal(plaintext))
    return frames
