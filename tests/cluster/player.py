"""Clients that hold a view, edit, move between daemons, and record all that they send and hear."""

import collections
import itertools
import socket
import time

import msgpack

from postgres import PATIENCE_S, wait_for

CHUNKS = [(-1, -1), (-1, 0), (0, -1), (0, 0)]
VIEW = {"position": [0, 0, 0], "radius": 4, "layers": ["terrain", "features"]}
PASSING = {"busy", "storage", "in_doubt"}


class Record:
    """Events as [kind, player, body], in the order in which they happened."""

    def __init__(self):
        self.events = []
        self.attempts = itertools.count()
        self.acknowledged = 0  # the latest attempt at an edit that was
        self.errors = collections.Counter()  # by code

    def add(self, kind, player, body):
        self.events.append([kind, player, body])

    def wait_for_edit(self):
        """Until one that has yet to be sent is acknowledged."""
        sent = next(self.attempts)
        wait_for(lambda: self.acknowledged > sent, "an edit to be acknowledged")


class Player:
    """One that `roams` leaves a daemon at any error, and any other only when its connection breaks.

    It keeps only its chunks' revs, to claim them. What they hold is for the checker to work out."""

    def __init__(self, name, record, ports, home, roams, ground_deltas):
        self.name, self.record, self.ports, self.home, self.roams = name, record, ports, home, roams
        self.greeting = {"name": name, "ground_deltas": ground_deltas}
        self.daemon, self.socket = home, None
        self.epoch, self.held, self.rev = None, {}, 0

    def close(self):
        if self.socket:
            self.socket.close()
        self.socket = None

    def move(self, daemon):
        self.close()
        self.daemon = daemon % len(self.ports)

    def go_home(self):
        if self.daemon != self.home:
            self.move(self.home)

    def receive(self):
        while (message := next(self.unpacker, None)) is None:
            if not (data := self.socket.recv(1 << 16)):
                raise ConnectionResetError
            self.unpacker.feed(data)
        if message[0] == 2:
            self.hear(message[1], message[2][0])
        return message

    def hear(self, name, body):
        self.record.add(name, self.name, body)
        if name == "reset":
            self.epoch, self.held = body["epoch"], {}
        elif name == "drop":
            for cx, cz in body["chunks"]:
                self.held.pop((cx, cz), None)
        elif name in ("chunk", "delta"):
            self.held.update({(part["cx"], part["cz"]): body["rev"] for part in body.get("chunks", [body])})
            self.rev = max(self.rev, body["rev"])

    def call(self, method, params):
        """Returns the error and the result."""
        self.socket.sendall(msgpack.packb([0, 1, method, [params]]))
        while (message := self.receive())[:2] != [1, 1]:
            pass
        return message[2:]

    def need(self, method, **params):
        error, result = self.call(method, params)
        if error:
            assert error["code"] in PASSING, error
            raise ConnectionAbortedError
        return result

    def view(self, **params):
        seq = self.need("view", **VIEW, **params)["seq"]
        while (message := self.receive())[1] != "ready" or message[2][0]["seq"] != seq:
            pass

    def connect(self):
        self.socket = socket.create_connection(("127.0.0.1", self.ports[self.daemon]), PATIENCE_S)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.unpacker = msgpack.Unpacker()
        epoch = self.need("hello", **self.greeting, min_rev=self.rev)["epoch"]
        if epoch != self.epoch:
            self.hear("reset", {"epoch": epoch})
        claims = [[*at, rev] for at, rev in self.held.items()]
        self.record.add("connected", self.name, {"daemon": self.daemon, "claims": len(claims)})
        self.view(have={"epoch": epoch, "layers": VIEW["layers"], "chunks": claims})

    def persist(self, step):
        """Takes the step until it returns something, at the next daemon whenever a connection breaks."""
        deadline = time.monotonic() + PATIENCE_S
        for pause in itertools.count():
            try:
                if not self.socket:
                    self.connect()
                if result := step():
                    return result
            except ConnectionError:
                self.move(self.daemon + 1)
            assert time.monotonic() < deadline, f"{self.name} has been turned away for {PATIENCE_S} s"
            time.sleep(min(0.01 * pause, 0.2))

    def submit(self, method, **params):
        """Returns the result, if any. An edit without a key is sent once, and others until decided."""
        may_repeat = method == "revert" or "key" in params
        attempts = []

        def attempt():
            if attempts and not may_repeat:
                return [None]
            attempts.append(next(self.record.attempts))
            sent = {"attempt": attempts[-1], "daemon": self.daemon, "method": method, "params": params}
            self.record.add("sent", self.name, sent)
            error, result = self.call(method, params)
            self.record.add("answer", self.name, {"attempt": attempts[-1], "error": error, "result": result})
            if error:
                self.record.errors[error["code"]] += 1
            elif method == "edit":
                self.record.acknowledged = max(self.record.acknowledged, attempts[-1])
            if not error or error["code"] not in PASSING:
                self.rev = max(self.rev, result["rev"] if result else 0)
                return [result]
            if self.roams:
                self.move(self.daemon + 1)

        return self.persist(attempt)[0]

    def settle(self, rev):
        """Goes home, catches up to `rev`, and returns a snapshot of its chunks."""

        def catch_up():
            if self.daemon != self.home:
                return self.move(self.home)
            self.need("hello", **self.greeting, min_rev=rev)
            self.view()
            self.record.add("settled", self.name, rev)
            return [self.need("get_chunk", cx=cx, cz=cz, layers=VIEW["layers"]) for cx, cz in CHUNKS]

        snapshot = self.persist(catch_up)
        self.record.add("snapshot", self.name, snapshot)
        return snapshot
