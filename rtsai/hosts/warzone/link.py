"""The game in lockstep. Its scripts have no sockets, so `link.js` talks in the ways that they have.

It prints each answer as one line, and then includes a named pipe, which stops the whole game.
We write the next request to a file, and let it go on by opening and closing that pipe.
"""

import errno
import json
import os
import re
import select
import time
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from importlib.resources import files
from pathlib import Path
from typing import Any

from rtsai.core.errors import HostError
from rtsai.hosts.processes import ANSWER_SECONDS, LOOPBACK, START_SECONDS, Process
from rtsai.hosts.warzone.install import PROGRAM
from rtsai.hosts.warzone.settings import MATCH_FILE

Command = Sequence[Any]
"""The name of one of the `orders` of `link.js`, and its arguments."""

HOOK = "multiplay/script/mods/init.js"
"""The game's rules include this file, which is there for mods to replace."""
REQUEST = "multiplay/script/rules/request.json"
PIPES = ("pipe0.js", "pipe1.js")
"""They take turns. With one, the game could open it again before we had closed it."""
TAG = b"rtsai:"
SCRIPT_ERROR = re.compile(r"error.*(include|script|exception)", re.IGNORECASE)
POLL_SECONDS = 0.0002

OFFLINE_CONFIG = f"""\
[General]
UPnP=0
masterserver_name={LOOPBACK}
autorating=false
autosaveEnabled=false
disableReplayRecord=true
"""


def furnish(contents: Mapping[str, str], arguments: Sequence[str], home: Path) -> Sequence[str]:
    for name, text in {"config": OFFLINE_CONFIG, REQUEST: "", **contents}.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(text, encoding="utf-8")
    for name in PIPES:
        os.mkfifo(home / name)
    return [f"--configdir={home}", *arguments]


class Link:
    """A match in a running game. Whoever starts one closes its `process`."""

    def __init__(self, match_files: Mapping[str, str]) -> None:
        PROGRAM.check_version(partial(furnish, {}, ["--version"]), "Version:")
        script = files(__package__).joinpath("link.js").read_text(encoding="utf-8")
        contents = {**match_files, HOOK: script}
        arguments = ["--headless", "--autogame", "--nosound", f"--skirmish={MATCH_FILE}"]
        self.complaint = ""
        """The first error of a script. The game only logs them, and plays on."""
        self._last_words, self._unread, self._requests = "", b"", 0
        self.process = Process(PROGRAM, partial(furnish, contents, arguments), piped=True)
        try:
            self._answer(START_SECONDS)
        except BaseException:
            self.process.close()
            raise

    def ask(self, question: str, *arguments: object) -> Any:
        """Call one of the `questions` of `link.js`. No time passes."""
        return self._request({"question": question, "args": arguments})

    def step(self, commands: Iterable[Command]) -> Any:
        """Give these orders, play one turn, and hear the `news` of it."""
        return self._request({"commands": list(commands)})

    def _request(self, request: Mapping[str, object]) -> Any:
        home = self.process.home
        # A file that is emptied first is written through to the disk, which takes milliseconds.
        with (home / REQUEST).open("r+", encoding="utf-8") as file:
            file.write(json.dumps({**request, "number": self._requests}))
            file.truncate()
        self._release(home / PIPES[self._requests % 2])
        self._requests += 1
        return self._answer(ANSWER_SECONDS)

    def _release(self, pipe: Path) -> None:
        deadline = time.monotonic() + ANSWER_SECONDS
        while self.process.running.poll() is None:
            try:
                return os.close(os.open(pipe, os.O_WRONLY | os.O_NONBLOCK))
            except OSError as error:
                if error.errno != errno.ENXIO:  # That is, the game has yet to open it.
                    raise
            if time.monotonic() > deadline:
                raise self.process.silence(ANSWER_SECONDS)
            time.sleep(POLL_SECONDS)
        raise self.process.death(lambda: self._last_words)

    def _answer(self, patience: float) -> Any:
        deadline = time.monotonic() + patience
        while not (line := self._line(deadline, patience)).startswith(TAG):
            self._last_words = line.decode(errors="replace").strip() or self._last_words
            if SCRIPT_ERROR.match(self._last_words):
                self.complaint = self.complaint or self._last_words
        answer = json.loads(line.removeprefix(TAG))
        if not isinstance(answer, list):
            raise HostError(f"Warzone 2100 could not run our script: {answer}")
        return answer[0]

    def _line(self, deadline: float, patience: float) -> bytes:
        output = self.process.pipe.fileno()
        while b"\n" not in self._unread:
            left = deadline - time.monotonic()
            if left <= 0 or not select.select([output], [], [], left)[0]:
                raise self.process.silence(patience)
            if not (more := os.read(output, 1 << 16)):
                raise self.process.death(lambda: self._last_words)
            self._unread += more
        line, _, self._unread = self._unread.partition(b"\n")
        return line
