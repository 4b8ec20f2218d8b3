"""Games' outcomes, stored as they arrive, so that no game is played twice.

The file has a JSON line for its heading and one for each game. A game is known by a digest of its
fixture, and counts only while the code that played it is the same.
"""

import json
import os
from codecs import BOM_UTF8
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from attrs import evolve, frozen

from rtsai.core.errors import RtsaiError, SaveError
from rtsai.core.files import cache_folder, write_whole
from rtsai.core.saves import digest, seal, unseal
from rtsai.lab.tournament.code import Code
from rtsai.lab.tournament.worker import Job, Outcome

KIND = "tournament results"
FORMAT = 1
SET_ASIDE = "damaged line"
"""The kind of line that keeps a damaged one's text, so that it is reported once and never lost."""


@frozen
class Entry:
    key: str
    players: tuple[str, ...]
    map: str | None
    seed: int
    outcome: Outcome


class Results:
    def __init__(self, path: Path | None = None) -> None:
        """Without a path they are kept in memory alone."""
        self.path = path
        self.entries: list[Entry] = []
        self._outcomes: dict[str, list[Outcome]] = defaultdict(list)
        self._code_of = cache(Code)
        self.damaged = 0
        """Lines newly found unreadable, such as one cut short. Their games are played again."""
        if path:
            self._open(path)

    def get(self, job: Job) -> Outcome | None:
        code, stored = self._code_of(job.fixture.host), self._outcomes.get(key_of(job), ())
        return next((each for each in stored if code.marks(each.code) == each.code), None)

    def add(self, job: Job, outcome: Outcome) -> None:
        game = job.fixture
        labels = tuple(player.label for player in game.players)
        entry = Entry(key_of(job), labels, game.map, game.seed, outcome)
        self._keep(entry)
        self._append(json.dumps(seal("game", FORMAT, entry)) + "\n")

    def _keep(self, entry: Entry) -> None:
        self.entries.append(entry)
        self._outcomes[entry.key].append(entry.outcome)

    def _open(self, path: Path) -> None:
        try:
            content = path.read_bytes() if path.exists() else b""
        except OSError as error:
            raise RtsaiError(f"{path}: cannot read it: {error.strerror}") from error
        lines = [line for line in content.removeprefix(BOM_UTF8).splitlines() if line.strip()]
        heading = json.dumps(seal(KIND, FORMAT, {})) + "\n"
        if not lines:
            self._append(heading)
            return
        if len(lines) == 1 and _is_cut_heading(lines[0]):
            write_whole(path, heading)
            return
        try:
            unseal(KIND, FORMAT, dict[str, str], _json(lines[0]))
        except SaveError as error:
            raise SaveError(f"{path}: {error}") from error
        for number, line in enumerate(lines[1:], 1):
            if line.startswith(_opening(SET_ASIDE)) and line.endswith(b'"}'):
                continue
            try:
                self._keep(unseal("game", FORMAT, Entry, _json(line)))
            except SaveError:
                self.damaged += 1
                text = line.decode(errors="backslashreplace")
                lines[number] = json.dumps({"kind": SET_ASIDE, "text": text}).encode()
        if not content.endswith(b"\n"):
            self._append("\n")
        if self.damaged and os.access(path, os.W_OK):
            with suppress(RtsaiError):  # The games can still be read, and new ones appended.
                write_whole(path, b"\n".join([*lines, b""]))

    def _append(self, text: str) -> None:
        try:
            if self.path:
                with self.path.open("ab") as file:
                    file.write(text.encode())
        except OSError as error:
            raise RtsaiError(f"{self.path}: cannot write it: {error.strerror}") from error


@contextmanager
def results_for(run: object, path: Path | None) -> Iterator[Results]:
    """The results in `path`, or else those of this very run, kept in the cache until it is done."""
    if path:
        yield Results(path)
        return
    scratch = cache_folder() / "unfinished" / f"{digest(run)}.jsonl"
    try:
        scratch.parent.mkdir(parents=True, exist_ok=True)
        results = Results(scratch)
    except (OSError, RtsaiError):
        results = Results()  # A cache that cannot be used is no reason not to play.
    try:
        yield results
    except BaseException:
        if not results.entries:
            _forget(scratch)
        raise
    _forget(scratch)


def key_of(job: Job) -> str:
    # A plan is the same whatever path it was reached by.
    players = tuple(evolve(player, label="", source="") for player in job.fixture.players)
    fixture = evolve(job.fixture, players=players)
    staged = [] if job.happen is None else [job.happen]
    return digest([fixture.text(), job.minutes, job.judged, *staged, *["counted"] * job.counted])


def _opening(kind: str) -> bytes:
    return json.dumps({"kind": kind}).removesuffix("}").encode()


def _is_cut_heading(line: bytes) -> bool:
    try:
        _json(line)
    except SaveError:
        return line.startswith(_opening(KIND)) or _opening(KIND).startswith(line)
    return False


def _json(line: bytes) -> object:
    with suppress(ValueError, RecursionError):
        return json.loads(line.decode("utf-8-sig"))
    raise SaveError("these are not tournament results, which are lines of JSON in UTF-8")


def _forget(scratch: Path) -> None:
    with suppress(OSError):
        scratch.unlink()
