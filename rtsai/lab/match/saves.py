"""A match stopped at any moment, as a file that stands alone."""

import json
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, cast

from attrs import evolve, frozen

from rtsai.core.errors import RtsaiError, SaveError
from rtsai.core.files import write_whole
from rtsai.core.located import DocumentError
from rtsai.core.saves import damaged, seal, unseal
from rtsai.core.settings import setting
from rtsai.hosts.engines import BUILT_IN
from rtsai.hosts.game import Savable
from rtsai.lab.match.lines import with_lines
from rtsai.lab.match.players import Sources
from rtsai.lab.match.playing import Fixture, Match
from rtsai.lab.match.story import Cue

KIND = "match"
FORMAT = 1
MAX_BYTES = 32 * 2**20


@frozen
class _Saved:
    fixture: str
    world: Any
    ai: Any
    events: list[dict[str, Any]]
    notes: dict[str, Any] = setting("As `Match.notes`.", factory=dict)


def savable(match: Match) -> Savable:
    if not (hasattr(match.game, "save") and hasattr(match.game, "load")):
        host = match.fixture.host
        raise RtsaiError(f"a match on {host} cannot be saved: its game has no save() and load()")
    return cast(Savable, match.game)


def save_match(match: Match, path: Path) -> None:
    parts = match.fixture.text(), savable(match).save(), match.ai.save(), match.events
    saved = _Saved(*parts, notes=match.notes)
    write_whole(path, json.dumps(seal(KIND, FORMAT, saved), separators=(",", ":")) + "\n")


def resume_match(
    path: Path, minutes: float | None = None, host: str | None = None, story: Sequence[Cue] = ()
) -> Match:
    """The saved match, running again. A user's own host is imported only if `host` names it too.

    `story` is added to the cues that the match has.
    """
    try:
        saved = unseal(KIND, FORMAT, _Saved, _read_json(path))
        fixture, sources = _fixture(saved)
        played_on = fixture.host
        if host != played_on and (host or played_on not in BUILT_IN):
            raise SaveError(
                f"the match was played on {played_on}; resume it with --host {played_on}"
            )
        fixture = evolve(with_lines(fixture, sources), story=(*fixture.story, *story))
        match = Match(fixture, minutes, resumed=True)
        with ExitStack() as on_failure:
            on_failure.enter_context(match)
            savable(match).load(saved.world)
            match.ai.load(saved.ai)
            on_failure.pop_all()
    except SaveError as error:
        raise SaveError(f"{path}: {error}") from error
    match.events += saved.events
    match.notes = saved.notes
    return match


def _fixture(saved: _Saved) -> tuple[Fixture, Sources]:
    try:
        fixture = Fixture.from_text(saved.fixture)
        return fixture, Sources.noted(fixture, saved.notes)
    except (ValueError, DocumentError) as error:
        raise damaged(error) from error


def _read_json(path: Path) -> object:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise SaveError(f"past the size limit of {MAX_BYTES // 2**20} MB for a match file")
        return json.loads(content)
    except OSError as error:
        raise SaveError(f"cannot read it: {error.strerror}") from error
    except (ValueError, RecursionError) as error:
        raise SaveError(f"this is not a match file, or it is damaged: {error}") from error
