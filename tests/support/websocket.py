"""The independent client over a WebSocket, whose upgrade and frames are python3-websockets'."""
import random

from websockets.client import ClientConnection
from websockets.frames import Opcode
from websockets.uri import parse_uri

from support.peer import Closed, Peer, dial


class WebSocket:
    """Stands for a TCP socket. With a seed, it cuts what it sends at random into messages,
    fragments and packets, with pings among them."""

    def __init__(self, connection, headers=None, seed=None):
        self.connection = connection
        self.settimeout, self.close = connection.settimeout, connection.close
        self.protocol = ClientConnection(parse_uri("ws://localhost/ws"), max_size=None)
        self.random = seed is not None and random.Random(seed)
        self.pings, self.pongs = [], []
        request = self.protocol.connect()
        request.headers.update(headers or {})
        self.protocol.send_request(request)
        self.flush()
        while not (events := self.read_events()):
            assert not self.protocol.parser_exc, self.protocol.parser_exc
            if self.ended:
                raise Closed()
        self.response, *self.frames = events
        if self.protocol.handshake_exc:
            raise self.protocol.handshake_exc

    def pieces(self, data):
        cuts = sorted(self.random.choices(range(len(data) + 1), k=self.random.randrange(3)))
        return [data[start:end] for start, end in zip([0, *cuts], [*cuts, len(data)])]

    def flush(self):
        data = b"".join(self.protocol.data_to_send())
        for packet in self.pieces(data) if self.random else [data]:
            self.connection.sendall(packet)

    def send_in_fragments(self, message):
        fragments = self.pieces(message)
        for index, fragment in enumerate(fragments, 1):
            send = self.protocol.send_binary if index == 1 else self.protocol.send_continuation
            send(fragment, fin=index == len(fragments))
            if self.random.random() < 0.2:
                self.pings.append(self.random.randbytes(self.random.randrange(126)))
                self.protocol.send_ping(self.pings[-1])

    def sendall(self, data):
        if self.protocol.close_rcvd:
            return  # The reason is still to be read.
        if self.random:
            for message in self.pieces(data):
                self.send_in_fragments(message)
        else:
            self.protocol.send_binary(data)
        self.flush()

    def read_events(self):
        data = self.connection.recv(65536)
        self.ended = not data
        if data:
            self.protocol.receive_data(data)
        return self.protocol.events_received()

    def recv(self, _size):
        while True:
            while self.frames:
                frame = self.frames.pop(0)
                if frame.opcode == Opcode.BINARY:
                    return frame.data
                if frame.opcode == Opcode.PONG:
                    self.pongs.append(bytes(frame.data))
            if self.ended:
                return b""
            self.frames = self.read_events()

    def close_status(self):
        """Reads to the end. None if there was no Close frame."""
        while self.recv(0):
            pass
        return self.protocol.close_rcvd and self.protocol.close_rcvd.code


class WebPeer(Peer):
    def connect(self, port, headers=None, seed=None, tls=None, **dialling):
        connection = dial(port, **dialling)
        if tls:
            connection = tls.wrap_socket(connection, server_hostname="127.0.0.1")
        return WebSocket(connection, headers, seed)
