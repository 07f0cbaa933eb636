"""The harness's client over WebSocket, through Debian's python3-websocket, and plain HTTP requests."""

import http.client
import socket

import msgpack
import websocket

from harness import PATIENCE_S, Client

HTTP = "--http", "127.0.0.1:0"
GOING_AWAY = 1001


class Messages:
    """A WebSocket that looks like a socket, and checks that each message holds exactly one value."""

    def __init__(self, url, **options):
        self.websocket = websocket.create_connection(url, PATIENCE_S, http_no_proxy=["127.0.0.1"], **options)
        self.sendall = self.websocket.send_binary
        self.close = self.websocket.shutdown
        self.close_code = None

    def recv(self, _):
        try:
            opcode, data = self.websocket.recv_data()
        except websocket.WebSocketConnectionClosedException:
            return b""
        if opcode == websocket.ABNF.OPCODE_CLOSE:
            self.close_code = int.from_bytes(data[:2], "big")
            return b""
        assert opcode == websocket.ABNF.OPCODE_BINARY
        msgpack.unpackb(data)
        return data


class WebClient(Client):
    def __init__(self, daemon, token=None, path="/rpc", receive_buffer=None, **options):
        if receive_buffer:
            options["sockopt"] = [(socket.SOL_SOCKET, socket.SO_RCVBUF, receive_buffer)]
        self.options = options
        super().__init__(daemon.url.replace("http", "ws") + path)
        daemon.clients.append(self)
        if token:
            self.call("hello", protocol=1, token=token)

    def open(self, url, _):
        return Messages(url, **self.options)

    def wait_closed(self):
        """Reads up to the close frame, without which a browser reports a broken connection."""
        super().wait_closed()
        assert self.socket.close_code == GOING_AWAY, f"the close frame's code is {self.socket.close_code}"


def fetch(daemon, path, method="GET", context=None, **headers):
    """The response, with its `body` read."""
    address = {"host": "127.0.0.1", "port": daemon.http_port, "timeout": PATIENCE_S}
    if context:
        connection = http.client.HTTPSConnection(context=context, **address)
    else:
        connection = http.client.HTTPConnection(**address)
    try:
        connection.request(method, path, headers=headers)
        response = connection.getresponse()
        response.body = response.read()
        return response
    finally:
        connection.close()
