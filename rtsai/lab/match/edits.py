"""Plans that are edited while they play."""

from collections.abc import Callable, Sequence
from pathlib import Path

from attrs import frozen

from rtsai.core.errors import RtsaiError
from rtsai.core.scalars import clock
from rtsai.lab.match.playing import Match, Player


@frozen
class Edit:
    """What came of saving a file."""

    text: str
    failed: bool = False
    factions: Sequence[str] = ()
    """Those whose plan has changed."""


class Edits:
    """Watches some files. `read` gives the players as the files now describe them."""

    def __init__(self, files: Sequence[Path], read: Callable[[], Sequence[Player]]) -> None:
        self.files, self._read = files, read
        self._stamps = list(map(_stamp, files))

    def apply(self, match: Match) -> Edit | None:
        """Reload the match's plans, if a file has been saved since the last call."""
        before, self._stamps = self._stamps, list(map(_stamp, self.files))
        if before == self._stamps:
            return None
        ai, now = match.ai, clock(match.game.clock())
        plans = {faction.id: ai.plan(faction.id) for faction in match.game.factions()}
        try:
            match.reload(self._read())
        except RtsaiError as error:
            return Edit(f"{now} The edit is not applied:\n{error}", failed=True)
        edited = [faction for faction, plan in plans.items() if ai.plan(faction) != plan]
        news = f"The edit is applied by {', '.join(edited)}." if edited else "No plan has changed."
        return Edit("\n".join([f"{now} {news}", *ai.warnings]), factions=edited)


def _stamp(file: Path) -> tuple[int, int] | None:
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
