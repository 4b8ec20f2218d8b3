import copy

import pytest

from rtsai.hosts.sandbox import EXTENDED_RULES, Scenario, read_rules


@pytest.fixture(scope="session")
def extended():
    return read_rules(EXTENDED_RULES)


@pytest.fixture(scope="session")
def rules_with(extended):
    """The extended rules with some types changed: `rules_with(knight={"speed": 9})`."""

    def change(**types):
        rules = copy.deepcopy(extended)
        for entry in (*rules["buildings"], *rules["units"]):
            entry.update(types.get(entry["id"], {}))
        return rules

    return change


@pytest.fixture(scope="session")
def field(extended):
    """An empty 40 by 20 map, rich factions, and a wall of that length down from x = 20, z = 0."""

    def stage(wall=0, rules=extended, **options):
        rows = ["." * 20 + (".", "#")[z < wall] + "." * 19 for z in range(20)]
        rows[0] = "123" + rows[0][3:]
        game = Scenario(rows, rules=rules, bare=True, endless=True, **options)
        for faction in game.factions():
            game.set_stock(faction.id, ore=1000, wood=1000, food=1000)
        return game

    return stage
