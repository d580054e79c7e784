"""For tests in which time must pass: these wait until a server says that it has."""
from support.harness import wait_until
from support.operating import ctl
from support.peer import Peer, key_of


def await_tick(server, ms):
    """Returns once a new garden has waited this long, by the time that games' clocks keep."""
    gardener = Peer(server.port, "timekeeper", key_of("timekeeper"))
    gardener.ask("play", game="garden", is_private=True,
                 options=[{"name": "tick", "value": str(ms)}])
    state = gardener.expect("state")
    for ply in range(5):
        assert not gardener.move(state, "rose", ply).HasField("error")
    gardener.expect("moved", ply=6)
    gardener.close()


def await_uptime(server, seconds):
    """Returns once the server has run for over this much longer, even while play is paused."""
    def uptime_s():
        return ctl(server.data, "status")[0]["uptime_s"]
    began_s = uptime_s()
    wait_until(lambda: uptime_s() > began_s + seconds, f"{seconds} s of uptime", every_s=0.2)
