"""A meadowd with its HTTP side on, and the ways in which tests ask it things."""
import http.client
import json

from support.harness import PATIENCE_S
from support.peer import dial

HTML = {"Accept": "text/html,application/xhtml+xml,*/*;q=0.8"}


def get(port, path, method="GET", headers=None):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=PATIENCE_S)
    try:
        connection.request(method, path, headers=headers or {})
        response = connection.getresponse()
        response.text = response.read().decode()
        return response
    finally:
        connection.close()


class Stream:
    """A spectator on a plain socket, which reads only when it is told to."""

    def __init__(self, port, path, accept="*/*", **dialling):
        self.socket = dial(port, **dialling)
        self.socket.sendall(f"GET {path} HTTP/1.1\r\nHost: x\r\nAccept: {accept}\r\n\r\n".encode())
        self.response = http.client.HTTPResponse(self.socket)
        self.response.begin()
        self.status = self.response.status

    def block(self):
        """The lines up to the next empty one."""
        lines = []
        while (line := self.response.readline().decode()) != "\n":
            assert line, f"the stream ended after {lines}"
            lines.append(line)
        return "".join(lines)

    def event(self, kind, **fields):
        while True:
            name, data = self.block().rstrip("\n").split("\n")
            body = json.loads(data.removeprefix("data: "))
            assert name == f"event: {body['type']}"
            if body["type"] == kind and all(body[key] == fields[key] for key in fields):
                return body

    def close(self):
        self.response.close()
        self.socket.close()


class Site:
    """Keeps its HTTP port across restarts."""

    def __init__(self, world, *flags, **options):
        self.world = world
        self.server = world.server("--http", "127.0.0.1:0", *flags, **options)
        address = self.server.program.next_line().removeprefix("http on ")
        self.server.flags += ("--http", address)
        self.url, self.port = f"http://{address}", int(address.rsplit(":", 1)[1])

    def get(self, path, **options):
        return get(self.port, path, **options)

    def json(self, path):
        response = self.get(path)
        assert (response.status, response.getheader("Content-Type")) == (200, "application/json")
        return json.loads(response.text)

    def metrics(self):
        lines = self.get("/metrics").text.splitlines()
        return {name: float(value) for name, value in
                (line.rsplit(" ", 1) for line in lines if not line.startswith("#"))}

    def stream(self, path, **options):
        return Stream(self.port, path, **options)

    def events(self, path, **options):
        return self.stream(path, accept="text/event-stream", **options)

    def curl(self, path, *flags):
        return self.world.spawn(["curl", "-sSN", "--noproxy", "*", *flags, self.url + path])
