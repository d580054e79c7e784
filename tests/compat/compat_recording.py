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
from compat_release import Release
from compat_stored import open_server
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
south: rules relics
north: play relics --room dig --option rounds=1 --move-time 1h
south: join dig
north: abort
north: confirm on
north: a1 deep
north: confirm
north: confirm off
south: b1
north: replay GAME_ID --seat south
north: again
south: decline
south: leave
north: leave
north: play graze --room slow
south: join slow
south: lobby
north: 1a -> south turn_elsewhere
south: join slow
south: abort
south: leave
north: leave
north: challenge west graze
north: leave
north: tournament create cup graze --format round-robin --clock 60+0
south: tournament join cup
west: tournament join cup
north: tournament list
north: tournament start cup -> south your_turn, west state
south: resign -> west your_turn, south tournament
north: tournament correct cup 1 draw
north: tournament show cup
north: tournament games cup
north: tournament create plate graze --format swiss --rounds 2
north: tournament join plate
north: tournament leave plate
north: tournament remove cup west -> south tournament, west tournament
north: tournament cancel plate
"""
NAMES = ("north", "south", "west")
RELAY_KEY = key_of("relay")
BARRIER_ID = 2**31


def conversation_server(world: Any, release: Release) -> Any:
    """It rolls the same dice each time."""
    return open_server(world, None, "--rules", str(release.rules(world)),
                       "--set", "rooms.dice_key=kept")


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

    def pass_request(self) -> None:
        """Waits for the reply, so that two clients' requests never race."""
        plaintext = self.client.read_plaintext()
        self.server.write(self.server.seal(plaintext))
        if plaintext:
            self.note(request=(request := self.codec.decode("Request", plaintext)))
            while request["id"] not in self.pass_events():
                pass

    def pass_events(self) -> list[int]:
        """Returns the ids of the replies among them."""
        events = self.codec.decode("Envelope", self.server.read_plaintext())["events"]
        replies = [event["reply"]["id"] for event in events if "reply" in event]
        for index, event in enumerate(events):
            if event.get("reply", {}).get("id") == BARRIER_ID:
                events[index] = {"notice": {"code": "barrier"}}
            else:
                self.note(event=event)
        envelope = self.codec.encode("Envelope", {"events": events}) if events else b""
        self.client.write(self.client.seal(envelope))
        return replies

    def pump(self) -> None:
        while has_input(self.client):
            self.pass_request()
        while has_input(self.server):
            self.pass_events()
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


def record(world: Any, release: Release, codec: Codec) -> list[Any]:
    server = conversation_server(world, release)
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
                entry["printed"]["game_id"] for entry in reversed(log)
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
