"""Three nodes on real engines, behind HAProxy if wanted, and the faults that they must survive."""
import os
import shutil
import signal
import subprocess
import time

from support.engines import PASSWORD, Nats, Postgres, Wire, accepts, free_port
from support.harness import BIN, ROOT, wait_until
from support.load import finish
from support.peer import Closed, Peer
from support.web import get

# No stall of a busy machine outlasts the first. Only a test that must see a lease run out by itself
# takes the second, which leaves the sanitizers twice the default.
LONG_LEASE_MS, REAL_LEASE_MS = 60000, 4000
BEHIND_BALANCER = {"server.proxy_from": "127.0.0.1"}


def control(node, *words, **options):
    return subprocess.run([node.folder / "meadowctl", "--data", node.data, "--json", *words],
                          capture_output=True, text=True, timeout=60, **options)


def refusal(world, postgres, nats, *flags):
    """The one line with which a node refuses to start."""
    done = subprocess.run([BIN / "meadowd", "--data", world.folder / "refused", "--listen",
                           "127.0.0.1:0", "--postgres", postgres, "--nats", nats, *flags],
                          capture_output=True, text=True, timeout=60)
    assert done.returncode == 1 and not done.stdout and done.stderr.count("\n") == 1, done.stderr
    assert PASSWORD not in done.stderr and "wrong-word" not in done.stderr
    return done.stderr


def await_online(peer, *names):
    wait_until(lambda: sorted(each.name for each in peer.ask("list_online").online.players) ==
               sorted(names), f"{names} to be online")


def resume(node, old, room):
    def attempt():
        try:
            new = Peer(node.port, old.name, key=old.key)
            new.ask("join", room=room, resume=True)
            new.sync()  # This goes to the lobby, which may be moving too.
            return new
        except Closed:
            return None
    return wait_until(attempt, "the room to come back")


def start_game(nodes, **options):
    """The first node holds the room, and only north is connected to it."""
    north, south = Peer(nodes[0].port, "north"), Peer(nodes[1].port, "south")
    north.ask("play", game="graze", room="lawn", **options)
    south.ask("join", room="lawn")
    state = south.expect("state")
    assert not north.move(state, "1b").HasField("error")
    south.expect("moved", ply=1)
    return north, south, state


class Cluster:
    """With `wired`, each node reaches each engine through a Wire of its own, to be cut."""

    def __init__(self, world):
        self.world = world
        self.postgres, self.nats = Postgres(), Nats(world.folder)
        self.nodes, self.wires = [], []
        self.uri = self.url = None  # If set, what the nodes are told in place of the engines' own.

    def start(self, count=3, wired=False, balanced=False, lease_ms=None, settings=None, folder=BIN,
              ready=True):
        """Adds `count` nodes, and returns all."""
        lease_ms = lease_ms or (REAL_LEASE_MS if wired else LONG_LEASE_MS)
        self.lease_s = lease_ms / 1000
        settings = {"cluster.lease": f"{lease_ms}ms", **(settings or {})}
        if balanced:
            settings |= BEHIND_BALANCER
        for _ in range(count):
            wires = (Wire(self.postgres.port), Wire(self.nats.port)) if wired else ()
            ports = [wire.port for wire in wires] or (None, None)
            self.wires += wires
            http_port = free_port()
            node = self.world.server(
                "--postgres", self.uri or self.postgres.uri(ports[0]),
                "--nats", self.url or self.nats.url(ports[1]),
                "--listen", f"127.0.0.1:{free_port()}", "--http", f"127.0.0.1:{http_port}",
                "--trust", "127.0.0.1", settings=settings, folder=folder)
            node.http_port, node.wires = http_port, wires
            self.nodes.append(node)
        if balanced:
            self.start_balancer()
        if ready:
            self.await_ready()
        return self.nodes

    def start_balancer(self):
        self.port, self.http_port = free_port(), free_port()
        self.address = f"127.0.0.1:{self.port}"
        variables = {"PLAYERS": self.address, "HTTP": f"127.0.0.1:{self.http_port}"}
        for number, node in enumerate((self.nodes * 3)[:3], 1):
            variables[f"PLAYERS_{number}"] = str(node.port)
            variables[f"HTTP_{number}"] = str(node.http_port)
        haproxy = shutil.which("haproxy", path=os.environ["PATH"] + ":/usr/sbin")
        self.balancer = self.world.spawn([haproxy, "-db", "-f", ROOT / "deploy" / "haproxy.cfg"],
                                         env=variables)
        wait_until(lambda: accepts(self.http_port), "HAProxy")

    def is_ready(self, node):
        return get(node.http_port, "/readyz").status == 200

    def await_ready(self):
        for node in self.nodes:
            wait_until(lambda: self.is_ready(node), "a node to be ready", timeout=60)

    def number(self, node):
        return int(node.program.stderr().rsplit("this is node ", 1)[1].split()[0])

    def is_member(self, number):
        return str(number) in self.postgres.ask("SELECT id FROM nodes")

    def await_removal(self, number):
        wait_until(lambda: not self.is_member(number), "a node's lease to be taken")

    def await_renewals(self, seconds):
        """Returns once every member has carried its lease on by this much."""
        [latest_ms] = self.postgres.ask("SELECT max(expires_ms) FROM nodes")
        behind = f"SELECT id FROM nodes WHERE expires_ms < {latest_ms} + {seconds * 1000}"
        wait_until(lambda: not self.postgres.ask(behind), "the leases to be renewed")

    def expire(self, number):
        def gone():
            self.postgres.ask(f"UPDATE nodes SET expires_ms = 0 WHERE id = {number}")
            for other in self.postgres.ask("SELECT id FROM nodes"):
                self.postgres.ask(f"UPDATE nodes SET steady_since_ms = 0 WHERE id = {other}")
            return not self.is_member(number)
        wait_until(gone, "a node's lease to be taken")

    def busiest(self):
        """The node that holds the most games in play."""
        owners = self.postgres.ask("SELECT owner FROM rooms WHERE unfinished = 1")
        return max(self.nodes, key=lambda node: owners.count(str(self.number(node))))

    def close(self):
        for wire in self.wires:
            wire.mend()
        try:
            for node in self.nodes:
                if node.program.process.poll() is None:
                    node.stop()
        finally:
            for part in (*self.wires, self.postgres, self.nats):
                part.close()


# Each fault strikes, and heals once the rest of the cluster has had to deal with it.

def kill_node(cluster, node):
    number = cluster.number(node)
    node.kill()
    cluster.await_removal(number)
    node.start()


def bury_node(cluster, node):
    """Kills it, and brings the end of its lease forward to now."""
    number = cluster.number(node)
    node.kill()
    cluster.expire(number)


def freeze_node(cluster, node):
    number = cluster.number(node)
    os.kill(node.pid, signal.SIGSTOP)
    try:
        cluster.await_removal(number)
        cluster.await_renewals(cluster.lease_s / 4)
    finally:
        os.kill(node.pid, signal.SIGCONT)
    wait_until(lambda: cluster.number(node) != number, "the woken node to join afresh")


def restart_postgres(cluster, node):
    cluster.postgres.crash()
    wait_until(lambda: not cluster.is_ready(node), "/readyz to report it")
    cluster.postgres.start()


def lose_commit_reply(cluster, node):
    """The database goes down after committing some moves, and before the node hears that it has."""
    assert node.wires[0].swallow(rb"INSERT 0 1\0Z\0\0\0\x05I").wait(30)
    cluster.postgres.crash()
    cluster.postgres.start()


def restart_nats(cluster, node):
    cluster.nats.crash()
    wait_until(lambda: not cluster.is_ready(node), "/readyz to report it")
    cluster.nats.start()


def cut_wire(cluster, node, wire):
    number = cluster.number(node)
    wire.cut()
    try:
        cluster.await_removal(number)
        assert not cluster.is_ready(node)
    finally:
        wire.mend()
    wait_until(lambda: cluster.number(node) != number, "the node to join afresh", timeout=60)


def cut_from_postgres(cluster, node):
    cut_wire(cluster, node, node.wires[0])


def cut_from_nats(cluster, node):
    cut_wire(cluster, node, node.wires[1])


def roll(cluster, node):
    for each in cluster.nodes:
        each.stop()
        each.start()
        cluster.await_ready()


FAULTS = [kill_node, freeze_node, restart_postgres, lose_commit_reply, restart_nats,
          cut_from_postgres, cut_from_nats, roll]


class Load:
    """meadow-load through the balancer, checking every move until it is told to finish."""

    def __init__(self, cluster, game="mix", *flags, rooms=9, rate=150):
        self.games = "graze|sboard|garden" if game == "mix" else game
        self.program = cluster.world.load(cluster, "--game", game, *flags, "--rooms", rooms,
                                          "--spectators", 1, "--rate", rate,
                                          folder=cluster.nodes[0].folder)
        self.rooms, self.cluster = rooms, cluster

    def await_play(self):
        """Returns once each of its rooms has been saved with news in it."""
        since = int(time.time())
        query = f"SELECT count(*) FROM rooms WHERE active_s > {since} AND key ~ '-({self.games})-'"
        wait_until(lambda: self.program.process.poll() is not None or
                   int(self.cluster.postgres.ask(query)[0]) >= self.rooms, "play in every room", 60)

    def finish(self):
        return finish(self.program)
