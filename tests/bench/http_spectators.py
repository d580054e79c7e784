#!/usr/bin/python3
"""Measures what a crowd of HTTP spectators on one room costs the server and that room's players."""
import argparse
import contextlib
import json
import os
import resource
import select
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# For each form of the stream: what to accept, and the bytes that mark one board.
FORMS = {"text": ("*/*", b"SBoard in "), "events": ("text/event-stream", b"event: state")}


@dataclass
class Server:
    pid: int
    players: str
    http_port: int

    def memory_bytes(self) -> int:
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(status.split("RssAnon:")[1].split()[0]) * 1024

    def cpu_s(self) -> float:
        fields = Path(f"/proc/{self.pid}/stat").read_text().rsplit(")", 1)[1].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def request(self, path: str, accept: str, version: str = "1.1") -> socket.socket:
        link = socket.create_connection(("127.0.0.1", self.http_port), timeout=60)
        link.sendall(f"GET {path} HTTP/{version}\r\nHost: x\r\nAccept: {accept}\r\n\r\n".encode())
        return link

    def only_room(self) -> str:
        with self.request("/api/rooms", "*/*", "1.0") as link:
            body = link.makefile("rb").read().split(b"\r\n\r\n", 1)[1]
        return str(json.loads(body)["rooms"][0]["room"])


@contextlib.contextmanager
def running_server(programs: Path, scratch: Path) -> Iterator[Server]:
    with tempfile.TemporaryDirectory(dir=scratch) as data, subprocess.Popen(
            [str(programs / "meadowd"), "--data", data, "--listen", "127.0.0.1:0", "--http",
             "127.0.0.1:0", "--trust", "127.0.0.1", "--set", "log.level=error"],
            stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        try:
            players, http = (process.stdout.readline().split()[-1] for _ in range(2))
            yield Server(process.pid, players, int(http.rsplit(":", 1)[1]))
        finally:
            process.terminate()


class Crowd:
    """Spectators that read all they are sent, and count its boards."""

    def __init__(self, server: Server, size: int, form: str) -> None:
        accept, self.mark = FORMS[form]
        path = f"/watch/{server.only_room()}?follow"
        self.poll = select.epoll()
        self.links: dict[int, socket.socket] = {}
        for _ in range(size):
            link = server.request(path, accept)
            if not link.recv(65536).startswith(b"HTTP/1.1 200"):
                sys.exit(f"spectator {len(self.links) + 1} was refused; raise `ulimit -Hn`")
            self.links[link.fileno()] = link
            self.poll.register(link, select.EPOLLIN)
        self.boards = dict.fromkeys(self.links, 0)
        self.read_until_quiet()
        self.boards = dict.fromkeys(self.links, 0)

    def read(self, wait_s: float) -> bool:
        ready = self.poll.poll(wait_s)
        for descriptor, _ in ready:
            data = os.read(descriptor, 262144)
            if not data:
                sys.exit("the server closed a spectator")
            self.boards[descriptor] += data.count(self.mark)
        return bool(ready)

    def read_until_quiet(self) -> None:
        while self.read(0.5):
            pass

    def close(self) -> None:
        self.poll.close()
        for link in self.links.values():
            link.close()


def start_players(options: argparse.Namespace, server: Server,
                  seconds: float) -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        [str(word) for word in (
            options.bin / "meadow-load", "--server", server.players, "--game", "sboard", "--rooms",
            1, "--seed", "spectators", "--rate", options.rate, "--seconds", seconds, "--json")],
        stdout=subprocess.PIPE, stderr=subprocess.PIPE)


def report_of(players: "subprocess.Popen[bytes]") -> dict[str, float]:
    output, complaints = players.communicate()
    if players.returncode:
        sys.exit(f"meadow-load failed: {complaints.decode()}")
    return dict(json.loads(output.splitlines()[-1]))


def trial(options: argparse.Namespace, spectators: int, form: str) -> list[str]:
    with running_server(options.bin, options.scratch) as server:
        report_of(start_players(options, server, 1))  # Makes the room, and warms the server up.
        memory_before = server.memory_bytes()
        with contextlib.closing(Crowd(server, spectators, form)) as crowd:
            cpu_before = server.cpu_s()
            players = start_players(options, server, options.seconds)
            while players.poll() is None:
                crowd.read(0.1)
            crowd.read_until_quiet()
            report, boards = report_of(players), crowd.boards.values()
            memory, cpu_s = server.memory_bytes() - memory_before, server.cpu_s() - cpu_before
    row = [f"{spectators:,} ({form})" if spectators else "None", f"{report['moves']:.0f}",
           f"{report['p50_ms']:.2f} ms", f"{report['p99_ms']:.2f} ms"]
    if not spectators:
        return row + [""] * 3
    return row + [f"{memory / spectators:.0f} B", f"{cpu_s / sum(boards) * 1e6:.1f} µs",
                  f"{min(boards)} to {max(boards)}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, default=ROOT / "build" / "bin",
                        help="where an optimised meadowd and meadow-load are")
    parser.add_argument("--scratch", type=Path, default=Path(tempfile.gettempdir()),
                        help="a directory on the disk to measure")
    parser.add_argument("--spectators", type=int, default=5000)
    parser.add_argument("--rate", type=float, default=5, help="moves a second")
    parser.add_argument("--seconds", type=float, default=30, help="for each of three trials")
    options = parser.parse_args()
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    print("| Spectators | Moves | Players' p50 | Players' p99 | Memory each"
          " | CPU for each board sent | Boards each got |\n|---|---|---|---|---|---|---|")
    for spectators, form in [(0, "text"), *((options.spectators, form) for form in FORMS)]:
        print("|", " | ".join(trial(options, spectators, form)), "|", flush=True)


if __name__ == "__main__":
    main()
