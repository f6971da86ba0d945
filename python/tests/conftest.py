"""Each test has its own Comity folder, and runs the real binary on loopback."""

import os
import threading
from contextlib import ExitStack
from pathlib import Path

import pytest

from comity import Robot
from harness import ROOT, Server

BINARY = Path(os.environ.get("COMITY") or ROOT / "target" / "debug" / "comity").resolve()


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("COMITY", str(BINARY))
    monkeypatch.setenv("COMITY_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "python"))
    monkeypatch.delenv("COMITY_URL", raising=False)
    monkeypatch.delenv("COMITY_TOKEN", raising=False)
    return tmp_path / "home"


@pytest.fixture
def cleanup(home):
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def start(cleanup):
    def start(body="flash", app=None):
        return cleanup.enter_context(Robot.start(app, body=body, browser=False, arguments=["--sound", "off"]))

    return start


@pytest.fixture
def robot(start):
    return start()


@pytest.fixture
def serve(cleanup):
    def serve(*arguments):
        server = Server(*arguments)
        cleanup.callback(server.stop)
        return server

    return serve


@pytest.fixture
def run(cleanup):
    """Runs a driver or a sense on a thread, and returns what ends it."""

    def run(attendant, **where):
        thread = threading.Thread(target=attendant.run, kwargs=where, daemon=True)
        thread.start()

        def end():
            attendant.close()
            thread.join(30)
            assert not thread.is_alive()

        cleanup.callback(lambda: thread.is_alive() and end())
        return end

    return run
