"""A recorded match, and its page."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from attrs import asdict, define, field

from rtsai.core.scalars import clock
from rtsai.lab.report.economy import Economy
from rtsai.lab.report.evidence import Finding
from rtsai.lab.report.findings import findings_of
from rtsai.lab.report.history import History
from rtsai.lab.report.moments import LANES, moments_of
from rtsai.lab.report.page import write_page
from rtsai.lab.report.replay import Replay
from rtsai.skirmish.host.catalogue import Catalogue
from rtsai.skirmish.host.services import Faction

_TEMPLATE = Path(__file__).with_name("match.html.jinja")


@define
class Recording:
    """Holds no host, so it outlives a game that has been closed."""

    catalogue: Catalogue
    terrain: Sequence[str]
    replay: Replay
    factions: Sequence[Faction] = ()
    """As they stood in the last frame."""
    histories: dict[str, History] = field(factory=dict)
    fog: bool = False
    """Whether an enemy was ever out of a computer faction's sight."""
    over: bool = False
    winner: str | None = None

    def findings(self, faction: str) -> list[Finding]:
        return findings_of(self.histories.get(faction, History()), self.catalogue)

    def write(self, path: Path, names: dict[str, str]) -> None:
        factions = [self._faction(faction, names.get(faction.id)) for faction in self.factions]
        data = {
            "items": self.catalogue.items,
            "types": {t.id: {"role": t.role, "size": t.size} for t in self.catalogue.types},
            "cell": self.catalogue.cell,
            "terrain": list(self.terrain),
            "fog": self.fog,
            "lanes": LANES,
            "replay": self.replay.data(),
            "factions": factions,
        }
        title = " against ".join(faction["name"] for faction in factions)
        write_page(path, _TEMPLATE, data, title=title, outcome=self._outcome(), factions=factions)

    def _outcome(self) -> str:
        time = clock(self.replay.times[-1])
        if self.winner:
            return f"{self.winner} wins at {time}"
        return f"Ended at {time}" if self.over else f"Stopped at {time}, with no winner"

    def _faction(self, faction: Faction, name: str | None) -> dict[str, Any]:
        history, findings = self.histories[faction.id], self.findings(faction.id)
        return {
            "id": faction.id,
            "team": faction.team,
            "start": faction.start,
            "name": history.plan.title if history.plan else name or "no plan",
            "tree": history.tree.data() if history.plan else None,
            "economy": self._series(history.economies),
            "moments": [asdict(moment) for moment in moments_of(history, findings)],
            "findings": [
                {"title": f.title, "advice": f.advice, "at": f.spans[0][0]}
                | {"place": f"{Path(f.place.file).name}:{f.place.line}" if f.place.line else ""}
                for f in findings
            ],
        }

    def _series(self, economies: Sequence[Economy]) -> dict[str, Any]:
        items, supplies = self.catalogue.items, [e.supply for e in economies if e.supply]
        return {
            "times": [round(e.at, 2) for e in economies],
            "stock": {item: [int(e.stock.get(item, 0)) for e in economies] for item in items},
            "workers": [e.workers for e in economies],
            "idleWorkers": [e.idle_workers for e in economies],
            "soldiers": [e.soldiers for e in economies],
            "supplyUsed": [supply.used for supply in supplies],
            "supplyCapacity": [supply.capacity for supply in supplies],
        }
