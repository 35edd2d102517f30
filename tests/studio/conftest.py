import json
import shlex
import shutil
import socket
from http.client import HTTPConnection
from pathlib import Path
from threading import Thread
from typing import NamedTuple
from urllib.parse import quote

import pytest
import uvicorn

from einkpipe.files import shipped
from einkpipe.studio.app import make_app


class Answer(NamedTuple):
    status: int
    headers: dict
    body: bytes

    @property
    def text(self):
        return self.body.decode()

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def facts(self):
        return json.loads(self.headers["x-facts"])


class Client:
    secret = "the-secret"

    def __init__(self, port):
        self.port = port
        self.address = f"http://127.0.0.1:{port}/{self.secret}/"

    def start(self, path, body=None, headers=None):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=300)
        path = path if path.startswith("/") else f"/{self.secret}/{path}"
        body = json.dumps(body).encode() if isinstance(body, dict) else body
        connection.request("GET" if body is None else "POST", path, body, headers or {})
        return connection

    def request(self, path, body=None, headers=None):
        connection = self.start(path, body, headers)
        response = connection.getresponse()
        answer = Answer(response.status, dict(response.getheaders()), response.read())
        connection.close()
        return answer

    def upload(self, path, name=None):
        target = f"api/pictures?name={quote(name or path.name)}"
        return self.request(target, path.read_bytes()).json["picture"]

    def ask(self, what, **choices):
        return self.request(f"api/{what}", choices)


@pytest.fixture
def studio():
    """A server of its own for each test, in this process so that ports can be faked."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = uvicorn.Server(uvicorn.Config(make_app(Client.secret), log_config=None, ws="none"))
        thread = Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        yield Client(listener.getsockname()[1])
        server.should_exit = True
        thread.join(60)


@pytest.fixture
def sample(tmp_path):
    """Copy a sample into the folder in which commands run."""
    return lambda name, to="": Path(shutil.copy(shipped("samples") / name, tmp_path / to))


@pytest.fixture
def output_of(run, tmp_path):
    """Run a command as the studio shows it, and give the file that its last word names."""

    def output(command):
        program, *words = shlex.split(command)
        result = run(*words)
        assert (program, result.exit_code) == ("einkpipe", 0), result.output
        return tmp_path / words[-1]

    return output
