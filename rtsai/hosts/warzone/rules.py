"""The catalogue, as it follows from the installed game's tables."""

from functools import cache
from pathlib import Path
from statistics import median

from attrs import evolve

from rtsai.hosts.warzone.buildings import FIRST, Buildings
from rtsai.hosts.warzone.designs import TRUCK, Designs
from rtsai.hosts.warzone.install import Stats, archive, read_stats
from rtsai.hosts.warzone.research import Research
from rtsai.hosts.warzone.weapons import ITEM, sight
from rtsai.skirmish.host.catalogue import Catalogue

NEAR_SIGHTS = 1.5
"""A base spreads farther than a unit sees."""


class Rules:
    def __init__(self, stats: Stats) -> None:
        research, rows = Research(stats), stats["structure"]
        units = Designs(stats, research, rows["A0LightFactory"]["productionPoints"])
        built = Buildings(stats, research, stats["construction"][TRUCK.turret]["constructPoints"])
        things = [*built.types.values(), *units.types.values()]
        armed = [kind for kind in units.types.values() if kind.dps]
        topics = research.types(
            {need for kind in things for need in kind.requires},
            FIRST,
            rows["A0ResearchFacility"]["researchPoints"],
            median(kind.armour for kind in armed) / median(k.dps * k.reload for k in armed),
        )
        self.unit_type, self.building_type = units.likest, built.name
        self.structures = built.structures
        self.designs = {kind.id: design for design, kind in units.types.items()}
        self.topics = {kind.id: id for id, kind in topics.items()}
        """The game's id of each."""

        makes = {kind.id: list(built.types) for kind in things if kind.role == "worker"}
        makes |= {kind.id: list(self.topics) for kind in things if "laboratory" in kind.tags}
        for design, kind in units.types.items():
            factory, modules = units.maker(design)
            for maker in (factory, f"{factory}2", f"{factory}3")[modules:]:
                makes.setdefault(maker, []).append(kind.id)
        tags = {tag for kind in things for tag in kind.tags}
        self.types = {
            kind.id: evolve(
                kind,
                makes=tuple(makes.get(kind.id, ())),
                bonus={tag: factor for tag, factor in kind.bonus.items() if tag in tags},
            )
            for kind in (*things, *topics.values())
        }
        workers = {kind.id for kind in things if kind.role == "worker"}
        self.sharing_a_limit = dict.fromkeys(workers, workers) | built.stages
        self.catalogue = Catalogue(
            (ITEM,),
            tuple(self.types.values()),
            near=NEAR_SIGHTS * sight(stats),
            least_hit=median(row.get("minimumDamage", 0) for row in stats["weapons"].values())
            / 100,
        )


def installed_rules() -> Rules:
    return _rules_in(archive())


@cache
def _rules_in(path: Path) -> Rules:
    return Rules(read_stats(path))
