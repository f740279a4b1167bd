"""A running `shutbox mock`, seen as another program sees it: script lines, JSON and routes."""

import json
import socket
import subprocess
from contextlib import closing
from http.client import HTTPConnection


class MockClient:
    def __init__(self, command, flags, *, with_scoreboard=False):
        if with_scoreboard:
            with socket.create_server(("127.0.0.1", 0)) as probe:
                self.port = probe.getsockname()[1]
            flags = [*flags, "--set=web.enabled=true", f"--set=web.port={self.port}"]
        self.process = subprocess.Popen(
            [*command, "mock", "--json", *map(str, flags)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.process.communicate()

    def send(self, lines):
        """Gives the report after the last line."""
        for line in lines.split(";"):
            print(line, file=self.process.stdin, flush=True)
            self.report = json.loads(self.process.stdout.readline())
        return self.report

    def pairing_code(self):
        text = self.send("choose scoreboard")["text"]
        self.send("menu")
        return text[text.index("Code") + 1]

    def request(self, method, path, body=None):
        """The status and the JSON of an answer. Of an event stream, its first event."""
        if body and "CODE" in body:
            body = body.replace("CODE", self.pairing_code())
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request(method, path, body and body.encode())
            answer = connection.getresponse()
            if answer.status != 200:
                return [answer.status, None]
            text = answer.readline().removeprefix(b"data:") if "events" in path else answer.read()
            return [200, json.loads(text)]
