"""The engine as a server, which is spoken to over loopback."""

import signal
import socket
import time
from collections.abc import Sequence
from functools import partial
from http.client import HTTPConnection, HTTPException
from pathlib import Path

from rtsai.core.errors import HostError
from rtsai.hosts.processes import ANSWER_SECONDS, LOOPBACK, START_SECONDS, Process, Program

PROGRAM = Program(
    game="0 A.D.",
    commands=("pyrogenesis",),
    package="0ad",
    setting="RTSAI_0AD",
    versions=("0.0.26", "0.27"),
)
POLL_SECONDS = 0.05

# The engine's interface only opens once a match is loaded, so it gets the smallest there is.
ARGUMENTS = (
    "--autostart-nonvisual",
    "--autostart=random/mainland",
    "--autostart-size=64",
    "--autostart-players=1",
    "--autostart-disable-replay",
)

OFFLINE_CONFIG = f"""\
userreport.enabledversion = "0"
userreport.url_upload = "http://{LOOPBACK}/"
lobby.server = "{LOOPBACK}"
lobby.stun.enabled = false
lobby.stun.server = "{LOOPBACK}"
modio.v1.baseurl = "http://{LOOPBACK}/"
"""


def furnish(arguments: Sequence[str], home: Path) -> Sequence[str]:
    config = home / ".config/0ad/config/local.cfg"
    config.parent.mkdir(parents=True)
    config.write_text(OFFLINE_CONFIG, encoding="utf-8")
    return arguments


def check_version() -> None:
    PROGRAM.check_version(partial(furnish, ["-version"]), "Pyrogenesis")


class Server(Process):
    def __init__(self) -> None:
        self._port = _free_port()
        interface = f"--rl-interface={LOOPBACK}:{self._port}"
        super().__init__(PROGRAM, partial(furnish, [interface, *ARGUMENTS]))
        try:
            self._await_port()
        except BaseException:
            self.close()
            raise

    def post(self, route: str, body: str, *, slow: bool = False) -> bytes:
        """The engine's answer to one request. An engine that gives none is ended."""
        patience = START_SECONDS if slow else ANSWER_SECONDS
        connection = HTTPConnection(LOOPBACK, self._port, timeout=patience)
        try:
            # Once the engine is gone, its port may be another program's.
            if self.running.poll() is not None:
                raise self.death()
            connection.request("POST", route, body.encode())
            self.running.send_signal(signal.SIGCONT)
            response = connection.getresponse()
            answer = response.read()
        except TimeoutError:
            raise self.silence(patience) from None
        except (OSError, HTTPException):
            raise self.death() from None
        finally:
            connection.close()
        # Between requests the engine polls for the next at full speed, and would take a core.
        self.running.send_signal(signal.SIGSTOP)
        if response.status != 200:
            raise HostError(f"0 A.D. refused {route}: {response.status} {response.reason}")
        return answer

    def _await_port(self) -> None:
        deadline = time.monotonic() + START_SECONDS
        while self.running.poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex((LOOPBACK, self._port)) == 0:
                    return
            if time.monotonic() > deadline:
                raise HostError(f"0 A.D. did not start within {START_SECONDS:g} s")
            time.sleep(POLL_SECONDS)
        raise self.death()


def _free_port() -> int:
    with socket.socket() as probe:
        probe.bind((LOOPBACK, 0))
        return int(probe.getsockname()[1])
