"""The operator's page without a browser: the requests that its script makes."""

import http.client
import json
import time
import uuid

from tests.support import osc


class Client:
    def __init__(self, port, token):
        self.port, self.token = port, token

    def request(self, path, body=None, headers=None, source=osc.HOME):
        """The status and the body. With no `headers`, it bears the token."""
        headers = {"Authorization": f"Bearer {self.token}"} if headers is None else headers
        link = http.client.HTTPConnection(osc.HOME, self.port, 60, (source, 0))
        try:
            link.request("GET" if body is None else "POST", path, body, headers)
            return (answer := link.getresponse()).status, answer.read()
        finally:
            link.close()

    def json(self, path, body=None):
        status, answer = self.request(path, body)
        assert status == 200, answer
        return json.loads(answer)

    def state(self):
        return self.json("/state")

    def key(self, number):
        return next(cue["key"] for cue in self.state()["cues"] if cue["number"] == number)

    def command(self, address, value=None):
        """One that is pressed now."""
        state = self.state()
        stamp = {"id": uuid.uuid4().hex, "run": state["run"], "pressed": state["clock"]}
        return stamp | {"address": address, "value": value}

    def submit(self, command):
        return self.json("/command", json.dumps(command))

    def press(self, address, value, frame):
        """The outcome. Like an operator, it presses again if a slow machine made it late."""
        deadline, command = time.monotonic() + 60, self.command(address, value)
        while (outcome := self.submit(command))["result"] in ("waiting", "late"):
            assert time.monotonic() < deadline, "it never happened"
            if outcome["result"] == "late":
                command = self.command(address, value)
            else:
                frame()
        return outcome
