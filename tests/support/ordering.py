"""Shows whom a server serves first, without timing anything."""
import contextlib
import os
import select
import signal
from pathlib import Path

from support.harness import PATIENCE_S, wait_until


@contextlib.contextmanager
def frozen(server):
    """What is sent meanwhile is all waiting, in that order, when the server next looks."""
    os.kill(server.pid, signal.SIGSTOP)
    try:
        wait_until(lambda: "stopped" in Path(f"/proc/{server.pid}/status").read_text(), "a stop")
        yield
    finally:
        os.kill(server.pid, signal.SIGCONT)


def place_of_last(server, requests):
    """Sends each socket its bytes. Returns how many of them are answered before the last one."""
    with select.epoll() as poller:  # It lists sockets in the order in which they became ready.
        with frozen(server):
            for connection, request in requests:
                poller.register(connection, select.EPOLLIN | select.EPOLLONESHOT)
                connection.sendall(request)
        answered = []
        while len(answered) < len(requests):
            ready = poller.poll(PATIENCE_S)
            assert ready, f"only {len(answered)} were answered"
            answered += [descriptor for descriptor, _ in ready]
    return answered.index(requests[-1][0].fileno())
