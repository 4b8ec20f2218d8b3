"""The engine's life and death, with a stand-in program that misbehaves on request."""

import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from rtsai.core.errors import HostError
from rtsai.hosts.zeroad import server
from rtsai.hosts.zeroad.link import Link
from rtsai.hosts.zeroad.server import Server

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the host runs on Linux")

STAND_IN = """\
import os, socket, sys, time
host, port = sys.argv[1].partition("=")[2].split(":")
server = socket.create_server((host, int(port)))
while True:
    with server.accept()[0] as client:
        request = client.recv(4096)
        if b"/crash" in request:
            os.kill(os.getpid(), 11)
        if b"/quit" in request:
            sys.exit("out of memory")
        if b"/hang" in request:
            time.sleep(600)
        if request:
            config = open(os.environ["HOME"] + "/.config/0ad/config/local.cfg").read()
            client.sendall(f"HTTP/1.0 200 OK\\r\\n\\r\\n{host}\\n{config}".encode())
"""

OWNER = """\
import os, time
from rtsai.hosts.zeroad.server import Server
from rtsai.hosts.zeroad.link import Link
os.geteuid = lambda: 1000
engine = Server()
try:
    engine.post("/step", "")
    print(engine.running.pid, engine.home, flush=True)
    for _ in range(1200):  # Python may hold a signal that comes just before a sleep until its end.
        time.sleep(0.05)
finally:
    engine.close()
"""


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Make a script the engine. It runs as whoever runs the tests, who alone can read it."""

    def write(source):
        program = tmp_path / "pyrogenesis"
        program.write_text(f"#!{sys.executable} -S\n{source}")
        program.chmod(0o755)
        monkeypatch.setenv("RTSAI_0AD", str(program))
        monkeypatch.setattr(os, "geteuid", lambda: 1000)

    return write


def state(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0]
    except OSError:
        return "gone"


def soon(condition):
    deadline = time.monotonic() + 20
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


def test_a_missing_engine_says_how_to_get_one(monkeypatch):
    monkeypatch.delenv("RTSAI_0AD", raising=False)
    monkeypatch.setattr(shutil, "which", lambda name: None)
    with pytest.raises(HostError, match=r"not installed.*package 0ad.*RTSAI_0AD"):
        Server()


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ("Pyrogenesis 0.28.0", r"is 0 A\.D\. 0\.28\.0, .* plays version 0\.0\.26 or 0\.27 only"),
        ("Pyrogenesis 0.270", r"is 0 A\.D\. 0\.270, "),
        ("no such option", r"does not tell a version of 0 A\.D\.: no such option"),
    ],
)
def test_another_version_is_refused_before_a_match_is_started(install, answer, cause):
    install(f"import sys; assert sys.argv[1:] == ['-version']; print({answer!r})")
    with pytest.raises(HostError, match=cause):
        Link({})


def test_a_setting_that_names_no_program_is_quoted(monkeypatch, tmp_path):
    monkeypatch.setenv("RTSAI_0AD", str(tmp_path))
    with pytest.raises(HostError, match=r"RTSAI_0AD is '.*', which is not a program"):
        Server()


def test_the_engine_is_kept_to_loopback_and_leaves_nothing_behind(install):
    install(STAND_IN)
    with closing(Server()) as engine:
        address, config = engine.post("/step", "").decode().split("\n", 1)
    assert address == "127.0.0.1"
    assert 'userreport.enabledversion = "0"' in config
    assert state(engine.running.pid) == "gone"
    assert not engine.home.exists()


def test_the_engine_is_paused_between_requests(install):
    install(STAND_IN)
    with closing(Server()) as engine:
        for _ in range(2):
            assert engine.post("/step", "")
            assert soon(lambda: state(engine.running.pid) == "T")


def test_an_engine_that_cannot_start_has_its_last_words_quoted(install):
    install("print('loading'); raise SystemExit(3)")
    with pytest.raises(HostError, match=r"^0 A\.D\. died with exit status 3: loading$"):
        Server()


def test_an_engine_that_never_opens_its_port_is_given_up(install, monkeypatch):
    install("import time; time.sleep(600)")
    monkeypatch.setattr(server, "START_SECONDS", 0.2)
    with pytest.raises(HostError, match=r"did not start within 0\.2 s"):
        Server()


@pytest.mark.parametrize(
    ("route", "cause"),
    [("/crash", r"died: Segmentation fault"), ("/quit", r"exit status 1: out of memory")],
)
def test_a_death_in_mid_match_gives_its_cause_from_then_on(install, route, cause):
    install(STAND_IN)
    with closing(Server()) as engine:
        for request in (route, "/step"):
            with pytest.raises(HostError, match=cause):
                engine.post(request, "")


def test_an_engine_that_stops_answering_is_ended(install, monkeypatch):
    install(STAND_IN)
    monkeypatch.setattr(server, "ANSWER_SECONDS", 0.2)
    with closing(Server()) as engine:
        with pytest.raises(HostError, match=r"stopped answering: nothing in 0\.2 s"):
            engine.post("/hang", "")
        assert soon(lambda: state(engine.running.pid) in ("gone", "Z"))


@pytest.mark.parametrize("blow", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_the_engine_ends_with_the_program_that_started_it(install, blow):
    install(STAND_IN)
    script = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n" + OWNER
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-c", script], text=True, **pipes) as owner:
        pid, home = owner.stdout.readline().split()
        owner.send_signal(getattr(signal, blow))
        owner.wait(timeout=20)
    assert soon(lambda: state(pid) in ("gone", "Z") and not Path(home).exists())
