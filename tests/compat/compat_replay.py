"""Plays one side of a recorded conversation, and holds today's other side to the recording."""
# mypy: allow-untyped-calls
import json
import time
from collections.abc import Iterator
from itertools import takewhile
from typing import Any

from compat_messages import Codec
from compat_recording import start_client
from compat_release import assert_agrees, differences
from support.harness import PATIENCE_S
from support.peer import Peer, key_of

# The server makes these up, and the client gives them back.
MADE_UP = ("game_id", "room", "secret", "next")
LOOSE_IN_EVENTS = ("message", "epoch", "sequence", "clocks_ms", "joined_unix", "ended_unix",
                   "added_unix", "valid_s", "started_unix", "time_unix", "done_unix",
                   "move_left_ms", "games.rules", "options.help", "label")
LOOSE_IN_REQUESTS = ("id", "ticket")
LOOSE_IN_LINES = ("message", "text", "invite", "server", "clocks_ms", "move_left_ms", "label")


def texts(value: Any, key: str = "") -> Iterator[tuple[str, str]]:
    """Each text in a message, with the path of keys that leads to it."""
    if isinstance(value, str):
        yield key, value
    elif isinstance(value, dict):
        for name, item in value.items():
            yield from texts(item, f"{key}.{name}")
    elif isinstance(value, list):
        for item in value:
            yield from texts(item, key)


def renamed(value: Any, names: dict[str, str]) -> Any:
    if isinstance(value, dict):
        return {key: renamed(item, names) for key, item in value.items()}
    if isinstance(value, list):
        return [renamed(item, names) for item in value]
    return names.get(value, value) if isinstance(value, str) else value


class OldClients:
    """Sends the recorded requests. The server may add events, but must send the recorded ones."""

    def __init__(self, server: Any, codec: Codec) -> None:
        self.server, self.codec = server, codec
        self.peers: dict[str, Any] = {}
        self.unread: dict[str, list[Any]] = {}
        self.names = {"": ""}  # What today's server calls the things that it made up.

    def send(self, who: str, request: Any) -> None:
        if who not in self.peers:
            self.peers[who], self.unread[who] = Peer(self.server.port, key=key_of(who)), []
        for _, text in texts(request):
            self.names.setdefault(text, text)
        peer = self.peers[who]
        peer.write(peer.seal(self.codec.encode("Request", renamed(request, self.names))))

    def next_event(self, who: str, awaited: str) -> Any:
        while not self.unread[who]:
            try:
                envelope = self.peers[who].read_plaintext()
            except TimeoutError:
                raise AssertionError(f"{who} never got {awaited}") from None
            self.unread[who] = self.codec.decode("Envelope", envelope)["events"]
        return self.unread[who].pop(0)

    def expect(self, who: str, kept: Any) -> None:
        nearest = str(kept)
        while True:
            event = self.next_event(who, nearest)
            assert "goodbye" not in event, f"{who} never got {nearest}"
            names = {old: new for (path, old), (_, new) in zip(texts(kept), texts(event))
                     if new and (path.endswith(MADE_UP) or path == ".reply.link_code.code")}
            names.update(self.names)
            found = list(differences(renamed(kept, names), event, LOOSE_IN_EVENTS))
            if not found:
                self.names = names
                return
            if kept.keys() == event.keys():
                nearest = "\n".join(found)
            assert "reply" not in event, f"{who} got a reply before the recorded event: {nearest}"


def corrected(event: Any) -> Any:
    """0.1.0 called a game that ended before both had moved rated in its state, but not in its
    record, and rated no one for it."""
    state = event.get("state", {})
    if state.get("result") and state["ply"] < 2:
        return {"state": {**state, "rated": False}}
    return event


def settled(event: Any) -> Any:
    """A client asks for these pages while the next games are beginning. The stores' answers hold
    their contents."""
    if "tournament_page" in event.get("reply", {}):
        return {"reply": {**event["reply"], "tournament_page": {}}}
    return event


def replay_to_server(server: Any, codec: Codec, log: list[Any]) -> None:
    clients = OldClients(server, codec)
    for entry in log:
        if "request" in entry:
            clients.send(entry["who"], entry["request"])
        elif "event" in entry:
            clients.expect(entry["who"], settled(corrected(entry["event"])))


class OldServer:
    """Sends one client's recorded events. The client may add lines, and requests of new kinds."""

    def __init__(self, world: Any, who: str, codec: Codec) -> None:
        self.codec = codec
        self.program, self.channel = start_client(world, who)
        self.ids: dict[int, int] = {}

    def send(self, event: Any) -> None:
        events = [{}, event] if self.codec.extra else [event]  # With `extra`, {} is a new kind.
        self.channel.write(self.channel.seal(self.codec.encode("Envelope", {"events": events})))

    def answer(self, event: Any) -> None:
        if "reply" in event:
            event = {"reply": {**event["reply"], "id": self.ids[event["reply"]["id"]]}}
        self.send(event)

    def next_request(self) -> Any:
        """Answers heartbeats, and requests of kinds that the release lacked, on the way."""
        deadline = time.monotonic() + PATIENCE_S
        while len(request := self.codec.decode("Request", self.channel.read_plaintext())) == 1:
            assert time.monotonic() < deadline, "the client sent no request"
            if request["id"]:
                self.send({"reply": {"id": request["id"], "error": {"code": "unknown_request"}}})
            else:
                self.channel.write(self.channel.seal(b""))
        return request

    def expect_request(self, kept: Any) -> None:
        request = self.next_request()
        assert_agrees(kept, request, LOOSE_IN_REQUESTS)
        self.ids[kept["id"]] = request["id"]

    def expect_line(self, kept: Any) -> None:
        line = self.program.next_line(lambda line: json.loads(line)["type"] == kept["type"])
        assert_agrees({kept["type"]: kept}, {kept["type"]: json.loads(line)}, LOOSE_IN_LINES)


def replay_to_client(world: Any, codec: Codec, log: list[Any], who: str) -> OldServer:
    """Returns with the client still running. It stops at the tournaments, where timers decide the
    order of a client's requests. Their lines are among the kept outputs."""
    server = OldServer(world, who, codec)
    steps = {"typed": server.program.send, "request": server.expect_request,
             "event": server.answer, "printed": server.expect_line}
    for entry in takewhile(lambda entry: not entry.get("typed", "").startswith("tournament"), log):
        if entry["who"] == who:
            [kind] = entry.keys() - {"who"}
            steps[kind](entry[kind])
    return server
