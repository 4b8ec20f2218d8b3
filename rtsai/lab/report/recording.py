"""A recorded match, and its page."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from attrs import asdict, define, field

from rtsai.core.scalars import clock
from rtsai.lab.report.economy import Economy
from rtsai.lab.report.evidence import Finding, evidence_in
from rtsai.lab.report.fights import FightLog
from rtsai.lab.report.findings import findings_of
from rtsai.lab.report.history import History
from rtsai.lab.report.moments import LANES, moments_of
from rtsai.lab.report.replay import Replay
from rtsai.lab.report.symptoms.signs import Symptom
from rtsai.lab.report.traces import Changes
from rtsai.lab.report.world import FIELD_SCRIPT, world_of
from rtsai.skirmish.host.catalogue import Catalogue
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.host.services import Faction, Point

_TEMPLATE = Path(__file__).with_name("match.html.jinja")


@define
class Recording:
    """Holds no host, so it outlives a game that has been closed."""

    catalogue: Catalogue
    terrain: Sequence[str]
    places: Mapping[str, Point]
    replay: Replay
    fights: FightLog
    factions: Sequence[Faction] = ()
    """As they stood in the last frame."""
    histories: dict[str, History] = field(factory=dict)
    symptoms: Mapping[str, Sequence[Symptom]] = field(factory=dict)
    territory: Changes = field(factory=Changes)
    fog: bool = False
    """Whether an enemy was ever out of a computer faction's sight."""
    over: bool = False
    winner: str | None = None

    def findings(self, faction: str) -> list[Finding]:
        if faction not in self.histories:
            return []
        cases = [*evidence_in(self.histories[faction], self.fights.of(faction), self.catalogue)]
        return findings_of(cases, self.symptoms.get(faction, ()))

    def page(self, names: dict[str, str], opens_at: float | None = None) -> str:
        from rtsai.lab.report.page import render_page  # A worker process needs no Jinja2.

        factions = [self._faction(faction, names.get(faction.id)) for faction in self.factions]
        data = {
            "world": world_of(self.catalogue, self.replay.size, self.terrain, self.places),
            "fog": self.fog,
            "territory": self.territory.data(),
            "opensAt": opens_at,
            "lanes": LANES,
            "replay": self.replay.data(),
            "factions": factions,
        }
        teams: dict[int, list[dict[str, Any]]] = {}
        for seat, faction in enumerate(factions):
            teams.setdefault(faction["team"], []).append(faction | {"seat": seat})
        title = " against ".join(" and ".join(f["name"] for f in team) for team in teams.values())
        context = {"title": title, "outcome": self._outcome(), "teams": teams}
        return render_page(_TEMPLATE, data, [FIELD_SCRIPT], **context)

    def _team_of(self, faction: str) -> list[str]:
        teams = [each.team for each in self.factions if each.id == faction]
        return [each.id for each in self.factions if each.team in teams] or [faction]

    def _outcome(self) -> str:
        time = clock(self.replay.times[-1])
        if self.winner:
            winners = self._team_of(self.winner)
            return f"{' and '.join(winners)} {'win' if winners[1:] else 'wins'} at {time}"
        return f"Ended at {time}" if self.over else f"Stopped at {time}, with no winner"

    def _faction(self, faction: Faction, name: str | None) -> dict[str, Any]:
        history, findings = self.histories[faction.id], self.findings(faction.id)
        moments = moments_of(history, self.fights.of(faction.id), findings, Rules(self.catalogue))
        return {
            "id": faction.id,
            "team": faction.team,
            "start": faction.start,
            "name": history.plan.title if history.plan else name or "no plan",
            "tree": history.tree.data() if history.plan else None,
            "defeatedAt": history.defeated_at,
            "squads": history.squads.data(),
            "casts": history.casts.data(),
            "places": history.places.data(),
            "economy": self._series(history.economies),
            "forecast": {
                key: [told[key] for told in history.forecasts]
                for key in ("due", "soldiers", "enemy")
            },
            "moments": [asdict(moment) for moment in moments],
            "findings": [
                {"title": f.title, "cause": f.cause, "advice": f.advice, "at": f.at}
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
