"""The three things that we ask of the engine: to begin a match, to take a turn and to tell."""

import json
import shutil
from collections.abc import Iterable, Mapping
from importlib.resources import files
from pathlib import Path
from typing import Any

from rtsai.core.errors import HostError, RtsaiError
from rtsai.hosts.zeroad.server import Server, check_version

Command = dict[str, Any]
"""An order in the game's own form, as its interface sends one for a click."""


class Link:
    """A match in a running engine."""

    def __init__(self, settings: Mapping[str, Any], *, record: bool = False) -> None:
        check_version()
        self.process = Server()
        try:
            route = "/reset?playerID=1" + ("&saveReplay=1" if record else "")
            self.process.post(route, json.dumps(settings), slow=True)
        except BaseException:
            self.process.close()
            raise

    def run(self, script: str, *arguments: object) -> Any:
        """Call the function that one of our `.js` files holds."""
        source = files(__package__).joinpath(script).read_text(encoding="utf-8")
        return self._call(source, arguments)

    def ask(self, question: str, *arguments: object) -> Any:
        """Call one of the functions of `queries.js`."""
        return self._call(f"rtsai.{question}", arguments)

    def step(self, commands: Iterable[tuple[int, Command]]) -> Any:
        """Play one turn with these commands, each with the number of its player."""
        lines = (f"{player};{json.dumps(command)}" for player, command in commands)
        return self._post("/step", "\n".join(lines))

    def keep_replay(self, folder: Path) -> None:
        """Copy the match so far into a folder, as the game lays out a replay."""
        try:
            for log in self.process.home.glob(".local/share/0ad/replays/*/*/commands.txt"):
                folder.mkdir(parents=True, exist_ok=True)
                for path in log.parent.iterdir():
                    shutil.copyfile(path, folder / path.name)
        except OSError as error:
            raise RtsaiError(f"{folder}: cannot keep the replay: {error.strerror}") from error

    def _call(self, function: str, arguments: tuple[object, ...]) -> Any:
        call = f"{function}(...{json.dumps(arguments)})"
        answer = self._post("/evaluate", f"try {{ [{call}] }} catch (error) {{ `${{error}}` }}")
        if not isinstance(answer, list):
            raise HostError(f"0 A.D. could not run our script: {answer}")
        return answer[0]

    def _post(self, route: str, body: str) -> Any:
        try:
            return json.loads(self.process.post(route, body))
        except ValueError:
            raise HostError(f"0 A.D. answered {route} with something that is not JSON") from None
