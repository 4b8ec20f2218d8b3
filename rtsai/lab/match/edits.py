"""Plans that are edited while they play."""

import time
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from attrs import evolve, frozen

from rtsai.core.errors import RtsaiError
from rtsai.core.scalars import clock
from rtsai.core.yamlfiles import MAX_BYTES
from rtsai.lab.match.players import Players, Sources
from rtsai.lab.match.playing import Match, Player

SETTLE_SECONDS = 0.1
"""A file is read when it has not changed for this long, since a save may take several writes."""
GONE_SECONDS = 2.0
"""The same for a file that is empty or missing, as many editors leave it in mid-save."""


@frozen
class Edit:
    """What came of saving a file."""

    text: str
    failed: bool = False
    factions: Sequence[str] = ()
    """Those whose plan has changed."""


class Edits:
    """Watches the files of a match's plans. A resumed match may be `behind` them from the start."""

    def __init__(self, match: Match) -> None:
        self._sources = sources = Sources.noted(match.fixture, match.notes)
        self.lost: set[str] = set()
        """The players of a resumed match whose files cannot be read. They play as saved."""
        self.contents: dict[Path, bytes | None] = {}
        """Each file as it was last read."""
        self.version = 0
        """Counts the times that the files have been read again."""
        self.behind = False
        """Whether the match plays something other than those contents."""
        for player in (player for player in match.fixture.players if player.plan):
            try:
                loaded = Players(sources, rules=match.fixture.rules)
                self.behind |= loaded.players([player.source])[0].plans != player.plans
                self._watch(loaded.plan_files())
            except RtsaiError:
                self.lost.add(player.source)
        self._stamps = self._look()
        self._changed_at: float | None = None

    @property
    def files(self) -> list[Path]:
        return list(self.contents)

    def apply(self, match: Match) -> Edit | None:
        """Reload the match's plans, if a file has been saved since the last call."""
        before, self._stamps, now = self._stamps, self._look(), time.monotonic()
        if before != self._stamps:
            self._changed_at = now
        whole = all(stamp and stamp[1] for stamp in self._stamps)
        wait = SETTLE_SECONDS if whole else GONE_SECONDS
        if self._changed_at is None or now < self._changed_at + wait:
            return None
        self._changed_at = None
        same = all(content_of(file) == content for file, content in self.contents.items())
        return None if same and not self.behind else self.reload(match)

    def reload(self, match: Match, renamed: Mapping[int, str] = {}) -> Edit:
        """Apply the files now. `renamed` gives some seats another id or file to play."""
        ai, now = match.ai, clock(match.game.clock())
        before = _plans_played(match)
        self._stamps, self._changed_at, self.version = self._look(), None, self.version + 1
        self.contents = {file: content_of(file) for file in self.contents}
        try:
            loaded, players = self.read(match, renamed)
            match.reload(players)
        except RtsaiError as error:
            self.behind = True
            return Edit(f"{now} The edit is not applied:\n{error}", failed=True)
        self._watch(loaded.plan_files())
        self.behind = False
        edited = [
            faction for faction, plan in _plans_played(match).items() if plan != before[faction]
        ]
        news = f"The edit is applied by {', '.join(edited)}." if edited else "No plan has changed."
        return Edit("\n".join([f"{now} {news}", *ai.warnings]), factions=edited)

    def read(
        self, match: Match, renamed: Mapping[int, str] = {}, drafts: Mapping[Path, str] = {}
    ) -> tuple[Players, list[Player]]:
        """The match's players as the files describe them, with `drafts` in place of some."""
        loaded = Players(self._sources, rules=match.fixture.rules, drafts=drafts)
        players = list(match.fixture.players)
        seats = [n for n, each in enumerate(players) if each.plan and each.source not in self.lost]
        names = [renamed.get(seat, players[seat].source) for seat in seats]
        for seat, player in zip(seats, loaded.players(names), strict=True):
            players[seat] = player
        return loaded, players

    def _watch(self, files: Iterable[Path]) -> None:
        self.contents |= {file: content_of(file) for file in files if file not in self.contents}

    def _look(self) -> list[tuple[int, int] | None]:
        return list(map(_stamp, self.contents))


def _plans_played(match: Match) -> dict[str, object]:
    """Without their ids, which tell two seats' plans apart."""
    plans = {faction.id: match.ai.plan(faction.id) for faction in match.game.factions()}
    return {faction: plan and evolve(plan, id="") for faction, plan in plans.items()}


def content_of(file: Path) -> bytes | None:
    try:
        with file.open("rb") as opened:
            return opened.read(MAX_BYTES + 1)
    except OSError:
        return None


def _stamp(file: Path) -> tuple[int, int] | None:
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
