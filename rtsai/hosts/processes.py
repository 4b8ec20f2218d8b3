"""An installed game's process: started out of sight, kept off the network, and always ended."""

import os
import re
import shutil
import signal
import socket
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import IO, Any, cast

from attrs import frozen

from rtsai.core.errors import HostError

LOOPBACK = "127.0.0.1"
START_SECONDS = 180.0
ANSWER_SECONDS = 60.0
NOBODY = 65534

# Its input closes when we die, however we die. It then ends its group, which the game is in.
WATCHDOG = 'trap "" HUP; read _; rm -rf "$1"; kill -s KILL 0'

Furnish = Callable[[Path], Sequence[str]]
"""Fills an empty home folder with what the game needs, and gives the game's arguments."""


@frozen(kw_only=True)
class Program:
    game: str
    commands: tuple[str, ...]
    """Its names, the best first."""
    package: str
    setting: str
    """The environment variable that names another copy."""
    versions: tuple[str, ...]
    """Each with its patch releases. Our scripts could misread any other in silence."""

    def find(self) -> str | None:
        """That of the setting, else one on the path or where Debian has it."""
        if chosen := os.environ.get(self.setting):
            return shutil.which(chosen)
        names = (folder + name for name in self.commands for folder in ("", "/usr/games/"))
        return next(filter(None, map(shutil.which, names)), None)

    def installed(self) -> str:
        found = self.find()
        if found is None and (chosen := os.environ.get(self.setting)):
            raise HostError(f"{self.setting} is {chosen!r}, which is not a program")
        if found is None or os.name != "posix":
            raise HostError(
                f"{self.game} is not installed: on Linux, install the package {self.package}"
                f" ({self._supported}), or set {self.setting} to its {self.commands[-1]}"
            )
        return os.path.abspath(found)  # noqa: PTH100 (keeps a link's name)

    def check_version(self, furnish: Furnish, label: str) -> None:
        """Run it to print its version, which follows `label`."""
        with closing(Process(self, furnish)) as process:
            try:
                process.running.wait(ANSWER_SECONDS)
                answer = process.output()
            except subprocess.TimeoutExpired:
                answer = f"nothing in {ANSWER_SECONDS:g} s"
        path = self.installed()
        if not (found := re.search(rf"{label} ([\d.]+)", answer)):
            raise HostError(f"{path} does not tell a version of {self.game}: {_last_line(answer)}")
        if not f"{found[1]}.".startswith(tuple(f"{version}." for version in self.versions)):
            raise HostError(
                f"{path} is {self.game} {found[1]}, and this host plays {self._supported} only;"
                f" set {self.setting} to the {self.commands[-1]} of such a version"
            )

    @property
    def _supported(self) -> str:
        return f"version {' or '.join(self.versions)}"


class Process:
    """A running game with a scratch home of its own. Whoever starts one calls `close`."""

    def __init__(self, program: Program, furnish: Furnish, *, piped: bool = False) -> None:
        """What it prints goes to `output`. If it is `piped`, its standard error goes to `pipe`."""
        self._game, path = program.game, program.installed()
        with ExitStack() as stack:
            prefix = f"rtsai-{program.package}-"
            self.home = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix=prefix)))
            self._log = self.home / "output.txt"
            try:
                command = [path, *furnish(self.home)]
                self.running = self._launch(command, piped, stack)
            except OSError as error:
                raise HostError(f"cannot start {self._game} ({path}): {error.strerror}") from error
            self._resources = stack.pop_all()

    @property
    def pipe(self) -> IO[bytes]:
        return cast(IO[bytes], self.running.stderr)

    def output(self) -> str:
        return self._log.read_text(encoding="utf-8", errors="replace")

    def silence(self, seconds: float) -> HostError:
        """End a game that has not answered for so long."""
        self.running.kill()
        return HostError(f"{self._game} stopped answering: nothing in {seconds:g} s")

    def death(self, output: Callable[[], str] | None = None) -> HostError:
        """Why a game has broken off. Of a `piped` one, its reader knows the last words."""
        try:
            status = self.running.wait(timeout=2)
        except subprocess.TimeoutExpired:
            self.running.kill()
            return HostError(f"{self._game} stopped answering: it broke off the connection")
        if status < 0:
            return HostError(f"{self._game} died: {signal.strsignal(-status)} (signal {-status})")
        last_words = _last_line((output or self.output)())
        return HostError(f"{self._game} died with exit status {status}: {last_words}")

    def close(self) -> None:
        self._resources.close()

    def _launch(self, command: list[str], piped: bool, stack: ExitStack) -> subprocess.Popen[bytes]:
        # A game may look for news and updates whatever its settings say. Its proxy is a port that
        # we hold and never listen on, so that each attempt fails on this machine.
        closed = stack.enter_context(socket.socket())
        closed.bind((LOOPBACK, 0))
        proxy = f"http://{LOOPBACK}:{closed.getsockname()[1]}"
        proxies = dict.fromkeys(("http_proxy", "https_proxy", "all_proxy"), proxy)
        watchdog = subprocess.Popen(
            ["/bin/sh", "-c", WATCHDOG, "watchdog", self.home],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            process_group=0,
        )
        stack.enter_context(watchdog)
        stack.callback(watchdog.kill)
        running = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=stack.enter_context(self._log.open("wb")),
            stderr=subprocess.PIPE if piped else subprocess.STDOUT,
            cwd=self.home,
            env={"HOME": str(self.home), "PATH": os.defpath, **proxies},
            process_group=watchdog.pid,
            **_hand_over(self.home),
        )
        stack.enter_context(running)
        stack.callback(running.kill)
        return running


def _hand_over(home: Path) -> dict[str, Any]:
    """The `Popen` arguments of the user who owns the home. No game is run as root."""
    if os.geteuid() != 0:
        return {}
    for path in (home, *home.rglob("*")):
        os.chown(path, NOBODY, NOBODY)
    return {"user": NOBODY, "group": NOBODY, "extra_groups": []}


def _last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2] or "no output"
