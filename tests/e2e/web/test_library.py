"""The JavaScript library, in Node, installed as docs/library.md says."""
import shutil
import subprocess

import pytest

from support.browser import PACKAGE
from support.harness import ROOT
from support.peer import Closed, FakeServer, Peer, fill, fingerprint, framed, new_key, pb
from support.scripting import objects

SEATED = {"room": "lawn", "seated": True}
PLAYER = """import {Client, homeIn, overTcp} from 'meadow';
const tell = (type, text) => console.log(JSON.stringify({type, text}));
const client = new Client({transport: overTcp(process.argv[2]), home: homeIn('.'), name: 'north'});
client.on('status', status => tell(status, client.error?.code ?? client.serverKey));
client.on('notice', notice => tell('notice', notice.code));
const room = await client.play({game: 'graze'});
room.say('hello').catch(error => tell('unsaid', error.code));
await room.move('1b');
tell('moved', room.state.ply);
"""
ENTRANT = """import {Client, Phase, overTcp} from 'meadow';
const client = new Client({transport: overTcp(process.argv[2]), name: process.argv[3]});
client.on('turn', room => room.move(room.legal[0]).catch(() => {}));
client.on('tournament', async cup => {
  if (cup.state.phase !== Phase.OVER) return cup.sit();
  const [{games, forfeits}] = await cup.list('places');
  console.log(JSON.stringify({type: 'over', games, forfeits, rooms: client.rooms.length}));
  client.close();
});
await (await client.followTournament('cup')).enter();
"""
FINISHER = """import {Client, overTcp} from 'meadow';
const client = new Client({transport: overTcp(process.argv[2]), name: 'north'});
const room = await client.play({game: 'graze', room: 'lawn'});
const tell = type => error => console.log(JSON.stringify({type, code: error?.code ?? null}));
client.on('result', () => {
  room.move('3b').then(tell('unsent'), tell('unsent'));
  client.close();
});
const ending = process.argv[3];
client.on('turn', async () => {
  const move = {0: '1a', 2: '1b', 4: '1c'}[room.state.ply];
  const done = ending === 'move' ? room.move(move) : room[ending]();
  done.then(tell('done'), tell('done'));
});
tell('seated')();
"""
RETURNER = """import {Client, overTcp} from 'meadow';
const client = new Client({transport: overTcp(process.argv[2]), name: 'north'});
const first = await client.play({game: 'graze'});
const [, second] = await Promise.all([first[process.argv[3]](), client.join('lawn')]);
console.log(JSON.stringify({type: 'back', seated: second.seated, rooms: client.rooms.length}));
client.close();
"""


@pytest.fixture
def node(world):
    subprocess.run(["npm", "install", "--offline", "--prefix", world.folder, PACKAGE], check=True)
    shutil.copy(ROOT / "docs/examples/bot.mjs", world.folder)
    (world.folder / "player.mjs").write_text(PLAYER)
    (world.folder / "entrant.mjs").write_text(ENTRANT)
    (world.folder / "finisher.mjs").write_text(FINISHER)
    (world.folder / "returner.mjs").write_text(RETURNER)
    return lambda *words: world.spawn(["node", *words], cwd=world.folder)


class Script:
    """The server's side of one connection, by the independent Noise library."""

    def __init__(self, server, key):
        self.channel = server.accept(key)
        self.tell(reply={"id": self.take("hello")[0], "welcome": {"name": "north"}})

    def take(self, kind):
        request = pb.Request.FromString(self.channel.read_plaintext())
        assert request.WhichOneof("kind") == kind
        return request.id, getattr(request, kind)

    def seal(self, events):
        return self.channel.seal(fill(pb.Envelope(), {"events": events}).SerializeToString())

    def tell(self, **event):
        """A byte at a time, since the library must take any pieces."""
        for byte in self.seal([event]):
            self.channel.write(bytes([byte]))

    def seat(self, request_id, ply):
        self.tell(reply={"id": request_id, "entered": SEATED})
        self.tell(state={"room": "lawn", "game_id": "g1", "ply": ply})


def test_it_shakes_hands_with_another_noise_resends_what_is_safe_and_pins_the_server(node):
    server, key = FakeServer(), new_key()
    player = node("player.mjs", server.address)
    first = Script(server, key)
    player.expect("online", text=fingerprint(key.public))
    _, play = first.take("play")
    first.channel.close()

    second = Script(server, key)
    assert second.channel.remote_key.data == first.channel.remote_key.data
    request_id, again = second.take("play")
    assert (play.resent, again.resent, again.ticket) == (False, True, play.ticket) and play.ticket
    second.seat(request_id, ply=2)
    second.take("say")
    _, move = second.take("move")
    second.channel.write(framed(b"not sealed by the server"))
    player.expect("reconnecting", text="bad_server")
    player.expect("unsaid", text="disconnected")

    third = Script(server, key)
    request_id, join = third.take("join")
    assert join.resume
    third.seat(request_id, ply=1)
    player.expect("notice", text="moves_lost")
    request_id, repeat = third.take("move")
    assert repeat == move and move.ply == 2
    third.tell(reply={"id": request_id})
    player.expect("moved")
    third.channel.close()

    with pytest.raises(Closed):
        server.accept(new_key())
    player.expect("stopped", text="key_changed")
    assert player.wait() == 0


@pytest.mark.parametrize("way_out", ["detach", "leave"])
def test_a_room_that_is_left_and_joined_within_one_frame_is_still_followed(node, way_out):
    server = FakeServer()
    player = node("returner.mjs", server.address, way_out)
    script = Script(server, new_key())
    script.seat(script.take("play")[0], ply=0)
    events = [{"reply": {"id": script.take(way_out)[0]}},
              {"reply": {"id": script.take("join")[0], "entered": SEATED}},
              {"state": {"room": "lawn", "game_id": "g1"}}]
    script.channel.write(script.seal(events))
    player.expect("back", seated=True, rooms=1)


def test_the_example_bot_plays_through_a_crash_and_shares_its_key_with_the_terminal(world, node):
    server = world.server("--rules", ROOT / "docs/examples/games")
    north = world.client(server, "north", "--json", "play", "prizes", "--room", "lawn")
    north.expect("state")
    bot = node("bot.mjs", server.address, "prizes", "lawn")
    for card in range(1, 6):
        north.expect("your_turn", legal=lambda legal: len(legal) == 6 - card)
        north.send(f"bid {card}")
        if card == 2:
            server.crash_and_restart()
    winner = north.expect("state", result=bool)["result"]["winner"]
    assert bot.wait() == 0 and bot.stderr() == ""
    assert bot.lines == [f"{winner or 'no one'} won: prizes"]

    world.home = world.folder
    online = objects(world.run(server, "jsbot", "--json").stdout, "connection")
    assert online[0]["status"] == "online"


@pytest.mark.parametrize("ending", ["move", "resign", "abort"])
def test_closing_at_the_result_does_not_fail_the_request_that_brought_it(world, node, ending):
    server = world.server()
    north = node("finisher.mjs", server.address, ending)
    north.expect("seated")
    south = Peer(server.port, "south")
    south.ask("join", room="lawn")
    state = south.expect("state")
    for ply, move in {1: "2a", 3: "2b"}.items() if ending == "move" else ():
        south.expect("moved", ply=ply)
        south.move(state, move, ply)
    assert north.wait() == 0, north.stderr()
    told = "\n".join(north.lines)
    assert {line["code"] for line in objects(told, "done")} == {None}
    assert [line["code"] for line in objects(told, "unsent")] == ["closed"]


def test_a_bot_follows_a_tournament_through_a_crash_and_takes_each_seat(world, node):
    server = world.server()
    organiser = Peer(server.port, "organiser")
    organiser.ask("create_tournament", name="cup", format="round-robin", rounds=2,
                  terms={"game": "graze"})
    bots = [node("entrant.mjs", server.address, name) for name in ("north", "south")]
    organiser.expect("tournament", entrants=2)
    server.crash_and_restart()
    Peer(server.port, "organiser", organiser.key).ask("start_tournament", name="cup")
    for bot in bots:
        bot.expect("over", games=4, forfeits=0, rooms=1)
        assert bot.wait() == 0, bot.stderr()
