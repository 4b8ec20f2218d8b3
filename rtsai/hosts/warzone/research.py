"""The topics of research: what each needs, unlocks and improves."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache
from typing import Any

from rtsai.hosts.warzone.install import Row, Stats
from rtsai.hosts.warzone.weapons import ITEM, family_tag, slug
from rtsai.skirmish.host.catalogue import EntityType

GIVEN = ("R-Vehicle-Body01", "R-Vehicle-Prop-Wheels", "R-Sys-Spade1Mk1", "R-Comp-SynapticLink")
"""What every player begins with."""

FIELDS = {
    "Damage": "damage",
    "FirePause": "damage",
    "HitChance": "damage",
    "HitPointPct": "armour",
    "HitPoints": "armour",
    "Armour": "armour",
    "PowerPoints": "load",
    "ResearchPoints": "pace",
    "ProductionPoints": "pace",
    "ConstructorPoints": "pace",
}
"""The game's parameters that the catalogue has a multiplier for."""
IMPROVED = {
    "Droids": "vehicle",
    "Cyborgs": "cyborg",
    "Wall": "fortification",
    "Structure": "facility",
    "PowerPoints": "derrick",
    "ResearchPoints": "laboratory",
    "ProductionPoints": "producer",
    "ConstructorPoints": "builder",
}
"""The tag for each of the game's filters, or for a parameter that has none."""


class Research:
    def __init__(self, stats: Stats) -> None:
        self._rows = {id: row for id, row in stats["research"].items() if id not in GIVEN}
        self._unlockers = self._listed_under("resultComponents", "resultStructures")
        self._replacers = self._listed_under("redComponents")
        self._earlier = cache(self._all_before)
        self.lateness = cache(self._lateness)
        """The points of research, one topic after another, up to a part or a building."""

    def unlocks(self, part: str) -> bool:
        return part in self._unlockers

    def needed_for(self, *parts: str) -> tuple[str, ...]:
        topics = (self._unlockers[part] for part in parts if part in self._unlockers)
        return tuple(dict.fromkeys(map(slug, topics)))

    def is_replaced_by(self, part: str, lateness: float) -> bool:
        """Whether the game has made a part obsolete by then."""
        return part in self._replacers and self.lateness(self._replacers[part]) <= lateness

    def types(
        self, needed: Collection[str], buildings: Mapping[str, str], rate: float, stopped: float
    ) -> dict[str, EntityType]:
        """By the game's ids, the topics that are needed or that improve something, and those
        that lead to them. Armour is taken to have `stopped` that share of a hit at first.
        """
        effects = {id: self._effects(id, stopped) for id in self._rows}
        useful = [id for id in self._rows if effects[id] or slug(id) in needed]
        kept = set(useful).union(*map(self._earlier, useful))
        return {
            id: EntityType(
                slug(id),
                "research",
                cost={ITEM: row.get("researchPower", 0)},
                seconds=round(row["researchPoints"] / rate, 1),
                requires=(
                    *map(slug, self._before(id)),
                    *map(buildings.__getitem__, row.get("requiredStructures", ())),
                ),
                # The steps of a ladder share a tag: their name without its number.
                tags=(re.sub(r"\d+[a-z]?$", "", slug(id)),) if row.get("results") else (),
                **effects[id],
            )
            for id, row in sorted(self._rows.items(), key=lambda pair: self.lateness(pair[0]))
            if id in kept
        }

    def _effects(self, topic: str, stopped: float) -> dict[str, Any]:
        """The game adds percentages of the first figure, and the catalogue multiplies."""
        before = Counter[tuple[str, str]]()
        for earlier in self._earlier(topic):
            before.update(dict(_results(self._rows[earlier])))
        by_tag: dict[str, dict[str, float]] = {}
        for (tag, parameter), percent in _results(self._rows[topic]):
            was = 100 + before[tag, parameter]
            factor = (was + percent) / was
            if parameter == "FirePause":
                factor = 1 / factor
            elif parameter == "Armour":
                factor = (1 - stopped) / (1 - stopped * factor)
            factors = by_tag.setdefault(tag, {})
            factors[FIELDS[parameter]] = round(factors.get(FIELDS[parameter], 1) * factor, 4)
        if not by_tag:
            return {}
        first = next(iter(by_tag.values()))
        return {"improves": tuple(tag for tag in by_tag if by_tag[tag] == first), **first}

    def _listed_under(self, *keys: str) -> dict[str, str]:
        lists = ((id, row.get(key, ())) for id, row in self._rows.items() for key in keys)
        return {part: id for id, parts in lists for part in parts}

    def _before(self, topic: str) -> Iterable[str]:
        return (id for id in self._rows[topic].get("requiredResearch", ()) if id in self._rows)

    def _all_before(self, topic: str) -> frozenset[str]:
        return frozenset(self._before(topic)).union(*map(self._earlier, self._before(topic)))

    def _lateness(self, name: str) -> float:
        if (topic := self._unlockers.get(name, name)) not in self._rows:
            return 0
        before = max(map(self.lateness, self._before(topic)), default=0)
        return float(before + self._rows[topic]["researchPoints"])


def _results(topic: Row) -> Iterator[tuple[tuple[str, str], int]]:
    for result in topic.get("results", ()):
        parameter = result["parameter"]
        name = result.get("filterValue", parameter)
        tag = family_tag(name) if result["class"] == "Weapon" else IMPROVED.get(name)
        if tag and parameter in FIELDS:
            yield (tag, parameter), result["value"]
