"""The engine's process: started out of sight, spoken to over loopback, and always ended."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import Any

from rtsai.core.errors import HostError

PROGRAM_SETTING = "RTSAI_0AD"
VERSION = "0.0.26"
"""Later ones rename what our scripts read, and they would misread it in silence."""
LOOPBACK = "127.0.0.1"
START_SECONDS = 180.0
ANSWER_SECONDS = 60.0
POLL_SECONDS = 0.05
NOBODY = 65534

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

# Its input closes when we die, however we die. It then ends its group, which the engine is in.
WATCHDOG = 'trap "" HUP; read _; rm -rf "$1"; kill -s KILL 0'


def find_program() -> str | None:
    """The engine's executable: that of the setting, else one on the path or where Debian has it."""
    if chosen := os.environ.get(PROGRAM_SETTING):
        return shutil.which(chosen)
    return shutil.which("pyrogenesis") or shutil.which("/usr/games/pyrogenesis")


def installed_program() -> str:
    program = find_program()
    if program is None and (chosen := os.environ.get(PROGRAM_SETTING)):
        raise HostError(f"{PROGRAM_SETTING} is {chosen!r}, which is not a program")
    if program is None or os.name != "posix":
        raise HostError(
            f"0 A.D. is not installed: on Linux, install the package 0ad (version {VERSION}),"
            f" or set {PROGRAM_SETTING} to its pyrogenesis"
        )
    return os.path.abspath(program)  # noqa: PTH100 (keeps a link's name)


def furnish(home: Path) -> dict[str, Any]:
    """Make a folder the engine's home, and give the `Popen` arguments of the user who owns it."""
    config = home / ".config/0ad/config/local.cfg"
    config.parent.mkdir(parents=True)
    config.write_text(OFFLINE_CONFIG, encoding="utf-8")
    if os.geteuid() != 0:
        return {}
    # The engine refuses to run as root.
    for path in (home, *home.rglob("*")):
        os.chown(path, NOBODY, NOBODY)
    return {"user": NOBODY, "group": NOBODY, "extra_groups": []}


class Process:
    """A running engine with a scratch home of its own."""

    def __init__(self) -> None:
        program = installed_program()
        with ExitStack() as stack:
            self.home = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="rtsai-0ad-")))
            self._log = self.home / "output.txt"
            self._port = _free_port()
            self._launch(program, stack)
            self._await_port()
            self._resources = stack.pop_all()

    @property
    def pid(self) -> int:
        return self._engine.pid

    def post(self, route: str, body: str, *, slow: bool = False) -> bytes:
        """The engine's answer to one request. An engine that gives none is ended."""
        patience = START_SECONDS if slow else ANSWER_SECONDS
        connection = HTTPConnection(LOOPBACK, self._port, timeout=patience)
        try:
            # Once the engine is gone, its port may be another program's.
            if self._engine.poll() is not None:
                raise self._death()
            connection.request("POST", route, body.encode())
            self._engine.send_signal(signal.SIGCONT)
            response = connection.getresponse()
            answer = response.read()
        except TimeoutError:
            self._engine.kill()
            raise HostError(f"0 A.D. stopped answering: nothing in {patience:g} s") from None
        except (OSError, HTTPException):
            raise self._death() from None
        finally:
            connection.close()
        # Between requests the engine polls for the next at full speed, and would take a core.
        self._engine.send_signal(signal.SIGSTOP)
        if response.status != 200:
            raise HostError(f"0 A.D. refused {route}: {response.status} {response.reason}")
        return answer

    def close(self) -> None:
        self._resources.close()

    def _launch(self, program: str, stack: ExitStack) -> None:
        account = furnish(self.home)
        try:
            watchdog = subprocess.Popen(
                ["/bin/sh", "-c", WATCHDOG, "watchdog", self.home],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                process_group=0,
            )
            stack.enter_context(watchdog)
            stack.callback(watchdog.kill)
            self._engine = subprocess.Popen(
                [program, f"--rl-interface={LOOPBACK}:{self._port}", *ARGUMENTS],
                stdin=subprocess.DEVNULL,
                stdout=stack.enter_context(self._log.open("wb")),
                stderr=subprocess.STDOUT,
                cwd=self.home,
                env={"HOME": str(self.home), "PATH": os.defpath},
                process_group=watchdog.pid,
                **account,
            )
        except OSError as error:
            raise HostError(f"cannot start 0 A.D. ({program}): {error.strerror}") from error
        stack.enter_context(self._engine)
        stack.callback(self._engine.kill)

    def _await_port(self) -> None:
        deadline = time.monotonic() + START_SECONDS
        while self._engine.poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex((LOOPBACK, self._port)) == 0:
                    return
            if time.monotonic() > deadline:
                raise HostError(f"0 A.D. did not start within {START_SECONDS:g} s")
            time.sleep(POLL_SECONDS)
        raise self._death()

    def _death(self) -> HostError:
        try:
            status = self._engine.wait(timeout=2)
        except subprocess.TimeoutExpired:
            self._engine.kill()
            return HostError("0 A.D. stopped answering: it broke off the connection")
        if status < 0:
            return HostError(f"0 A.D. died: {signal.strsignal(-status)} (signal {-status})")
        output = self._log.read_text(encoding="utf-8", errors="replace")
        last_words = output.strip().rpartition("\n")[2] or "no output"
        return HostError(f"0 A.D. died with exit status {status}: {last_words}")


def _free_port() -> int:
    with socket.socket() as probe:
        probe.bind((LOOPBACK, 0))
        return int(probe.getsockname()[1])
