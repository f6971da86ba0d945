"""Finding a robot, being let in, and losing it."""

import logging
import socket

import pytest

from comity import ConnectError, ConnectionLostError, Output, RefusedError, Robot
from harness import LONG_SPEECH


def test_with_no_robot_it_says_how_to_start_one():
    with pytest.raises(ConnectError, match="comity run"):
        Robot.connect()


def test_the_one_live_robot_is_found_among_the_files_of_dead_ones(serve, home):
    serve().kill()
    (home / "running" / "1.json").write_text('{"url": ')
    alive = serve()
    with Robot.connect() as robot:
        assert robot.url == alive.url


def test_of_several_robots_one_must_be_named(serve, monkeypatch):
    first, second = serve(), serve()
    with pytest.raises(ConnectError) as caught:
        Robot.connect()
    assert first.url in str(caught.value) and second.url in str(caught.value)

    monkeypatch.setenv("COMITY_URL", second.url)
    monkeypatch.setenv("COMITY_TOKEN", second.token)
    with Robot.connect() as named_by_environment, Robot.connect(first.url) as named_here:
        assert (named_by_environment.token, named_here.token) == (second.token, first.token)


def test_the_consoles_link_is_enough_and_its_token_is_never_logged(serve, monkeypatch, tmp_path, caplog):
    server = serve("--body", "emys")
    monkeypatch.setenv("COMITY_HOME", str(tmp_path / "elsewhere"))
    with pytest.raises(ConnectError, match="no token"):
        Robot.connect(server.url)
    with caplog.at_level(logging.DEBUG), Robot.connect(f"{server.url}/editor#token={server.token}") as robot:
        assert robot.state()["body"] == "emys"
    assert server.token not in caplog.text + repr(robot)


def test_a_wrong_token_is_refused_and_the_watch_token_only_watches(serve):
    server = serve()
    with pytest.raises(RefusedError) as caught:
        Robot.connect(server.url, "wrong")
    assert caught.value.code == "unauthorized"

    with Robot.connect(server.url, server.watch_token) as watcher:
        with pytest.raises(RefusedError) as caught:
            watcher.say("Hi")
        assert (caught.value.code, watcher.state()["open_requests"]) == ("forbidden", 0)


def test_what_is_not_a_url_is_named():
    with pytest.raises(ValueError, match="robot:8000"):
        Robot.connect("robot:8000", "token")


def test_a_proxy_in_the_environment_is_not_used(serve, monkeypatch):
    serve()
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        for name in ("http_proxy", "https_proxy", "ws_proxy", "all_proxy"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{proxy.getsockname()[1]}")
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        with Robot.connect() as robot:
            assert robot.state()["open_requests"] == 0
        proxy.setblocking(False)
        with pytest.raises(BlockingIOError):
            proxy.accept()


def test_over_tls_only_the_robots_own_certificate_will_do(serve, monkeypatch, tmp_path):
    network = ("--lan", "127.0.0.1", "--lan-port", "0")
    server = serve(*network)
    with Robot.connect(server.network_url, server.token, server.certificate) as robot:
        nod = robot.gesture("nod")
        nod.wait()
        assert "nod" in nod.explain()

    monkeypatch.setenv("COMITY_HOME", str(tmp_path / "another"))
    for certificate in (None, serve(*network).certificate):
        with pytest.raises(ConnectError, match="not trusted"):
            Robot.connect(server.network_url, server.token, certificate)
    with pytest.raises(ValueError, match="missing.pem"):
        Robot.connect(server.network_url, server.token, tmp_path / "missing.pem")


def test_nothing_hangs_on_a_killed_robot(serve):
    server = serve()
    with Robot.connect() as robot:
        events, story = robot.events(Output), robot.say(LONG_SPEECH)
        story.wait_for("start")
        server.kill()

        assert next(events).type == "ActionStartedHIF"
        for waiter in (story.wait, lambda: list(events), robot.state, robot.emergency_stop, lambda: robot.say("Hi")):
            with pytest.raises(ConnectionLostError):
                waiter()


def test_a_robot_that_shuts_down_says_so(serve):
    server = serve()
    with Robot.connect() as robot:
        events = robot.events()
        server.stop()
        with pytest.raises(ConnectionLostError, match="shut down"):
            list(events)


def test_closing_a_connection_leaves_the_robot_and_its_action_running(robot):
    with Robot.connect() as other:
        story = other.say(LONG_SPEECH)
    with pytest.raises(ConnectionLostError, match="closed"):
        story.wait()
    assert [request["id"] for request in robot.state()["requests"]] == [story.id]
