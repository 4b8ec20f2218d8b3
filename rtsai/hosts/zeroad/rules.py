"""The game's rules as `rules.js` reads them, and the catalogue that follows from them."""

import json
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

from attrs import evolve

from rtsai.hosts.zeroad.names import civilisation_of, type_name
from rtsai.skirmish.host.catalogue import Catalogue, EntityType, Race

Facts = Mapping[str, Any]

NEAR_METRES = 60.0
CELL_METRES = 2.0
LANE_METRES = 2.0
QUEUE_LENGTH = 16
ARMOUR_FACTOR = 0.9
"""What each level of armour lets through."""

AS_READ = (
    *("limit", "size", "seconds", "supply", "provides", "yields", "repairs"),
    *("hp", "range", "speed", "carries", "shore"),
)
TAGS = {
    "infantry": {"Infantry"},
    "cavalry": {"Cavalry"},
    "melee": {"Melee"},
    "ranged": {"Ranged"},
    "meleeInfantry": {"Infantry", "Melee", "Gatherer"},
    "rangedInfantry": {"Infantry", "Ranged", "Gatherer"},
    "champion": {"Champion"},
    "hero": {"Hero"},
    "siege": {"Siege"},
    "ship": {"Ship"},
    "warship": {"Warship"},
}
"""Each tag, and the game's classes that a type needs for it. `Gatherer` is ours."""


class Rules:
    """The types of the civilisations in a match.

    With one civilisation, a type has its short name: `house`. Two civilisations' houses differ, so
    in a mixed match they are `gaul_house` and `rome_house`, and `house` is a tag of both.
    """

    def __init__(self, items: Sequence[str], civilisations: Sequence[Facts]) -> None:
        self._codes = [civilisation["code"] for civilisation in civilisations]
        self._facts: dict[str, Facts] = {}
        self._owners: dict[str, str] = {}
        for civilisation in civilisations:
            for facts in civilisation["types"]:
                name = self.name(facts["template"], civilisation["code"])
                self._facts.setdefault(name, facts)
                self._owners.setdefault(name, civilisation["code"])
        self.types = {name: self._entity_type(name, facts) for name, facts in self._facts.items()}
        races = tuple(
            Race(each["code"], tuple(self.name(start, each["code"]) for start in each["starts"]))
            for each in civilisations
        )
        self.catalogue = Catalogue(
            tuple(items),
            tuple(self.types.values()),
            near=NEAR_METRES,
            cell=CELL_METRES,
            lane=LANE_METRES,
            races=races,
        )

    def name(self, template: str, owner: str | None) -> str:
        """The type of a template, which a player of the civilisation `owner` has."""
        if len(self._codes) == 1:
            return type_name(template)
        # A captured building is still of the civilisation that built it.
        builder = civilisation_of(template)
        return f"{builder if builder in self._codes else owner}_{type_name(template)}"

    def template(self, type: str) -> str:
        return str(self._facts[type]["template"])

    def templates_of(self, civilisation: str | None) -> list[str]:
        return [
            self.template(name) for name, owner in self._owners.items() if owner == civilisation
        ]

    def has_class(self, type: str, name: str) -> bool:
        return name in self._facts[type].get("classes", ())

    def _entity_type(self, name: str, facts: Facts) -> EntityType:
        def names(key: str) -> dict[str, str]:
            return {each: self.name(each, self._owners[name]) for each in facts.get(key, ())}

        # A second template of a type, such as a woman born in a house, has terms of its own.
        makes = [made for t, made in names("makes").items() if self.template(made) == t]
        dps = round(sum(facts.get("damage", {}).values()), 2)
        return EntityType(
            name,
            facts["role"],
            cost=facts["cost"],
            makes=tuple(makes),
            requires=tuple(dict.fromkeys(names("requires").values())),
            queue=QUEUE_LENGTH,
            tags=tuple(tag for tag in _tags(facts) if tag != name),
            gathers=tuple(facts.get("gathers", ())),
            accepts=tuple(facts.get("accepts", ())),
            dps=dps,
            bonus={
                other: round(_damage(facts, victim) / dps, 3)
                for other, victim in self._facts.items()
                if dps and "armour" in victim
            },
            moves="water" if self.has_class(name, "Ship") else "ground",
            can_hit=("ground",) if self.has_class(name, "Melee") else ("ground", "water"),
            **{key: facts[key] for key in AS_READ if key in facts},
        )


def _tags(facts: Facts) -> Iterator[str]:
    yield type_name(facts["template"])
    classes = {*facts.get("classes", ()), *(["Gatherer"] if "gathers" in facts else [])}
    yield from (tag for tag, needs in TAGS.items() if needs <= classes)


def _damage(attacker: Facts, victim: Facts) -> float:
    """Damage a second, after the victim's armour and the attacker's bonuses."""
    total = 0.0
    for kind, points in attacker["damage"].items():
        total += points * ARMOUR_FACTOR ** victim["armour"].get(kind, 0)
    for name, multiplier in attacker["bonuses"].items():
        if name in victim["classes"]:
            total *= multiplier
    return total


@cache
def recorded_rules() -> Rules:
    """All civilisations' types under their short names, for checking plans with no engine.

    `tools/record_0ad_rules.py` writes them. Where types share a name, Athens's in the oldest
    version stands for all.
    """
    data = json.loads(files(__package__).joinpath("rules.json").read_bytes())
    rules = Rules(data["items"], [{"code": "", "starts": (), "types": data["types"]}])
    races = tuple(Race(code, tuple(starts)) for code, starts in data["starts"].items())
    rules.catalogue = evolve(rules.catalogue, races=races)
    return rules
