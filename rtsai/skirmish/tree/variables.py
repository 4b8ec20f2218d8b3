"""What conditions can read: the variables of every tree, and those that nodes offer."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import partial
from typing import Any

from rtsai.core.blackboard import Blackboard
from rtsai.core.conditions import look_up
from rtsai.core.dice import Dice
from rtsai.core.geometry import centre, distance, nearest, within
from rtsai.core.settings import Seconds
from rtsai.skirmish.army.recruiting import Departures
from rtsai.skirmish.command.ledger import LEDGER
from rtsai.skirmish.command.squads import SQUADS
from rtsai.skirmish.economy.producer import MeasureIncome
from rtsai.skirmish.host.catalogue import Catalogue
from rtsai.skirmish.host.services import Entity
from rtsai.skirmish.host.tags import ids_and_tags
from rtsai.skirmish.nodes import GROUND, ODDS, PLACES, RULES, SQUAD, STATE, VIEW, Variable
from rtsai.skirmish.tree.registry import BUILT_IN
from rtsai.skirmish.view.memory import Intel, unseen
from rtsai.skirmish.view.places import Circle, Place

HUGE_RATIO = 100.0
"""Stands for a ratio to nothing."""
SIDES = ("own", "enemy", "ally")
"""Whose things `near.PLACE` can count."""
_NEAR = re.compile(rf"(?P<place>.+?)\.(?P<side>{'|'.join(SIDES)})(\.(?P<type>.+))?")


def _counts(board: Blackboard, whose: str) -> Mapping[str, int]:
    match whose:
        case "own":
            return LEDGER(board).owned
        case "done":
            return VIEW(board).done
        case "enemy":
            return VIEW(board).enemy_types
        case "ally":
            return Counter([thing.type for thing in VIEW(board).allied])
    intel = STATE(board).record(Intel)
    return intel.lost if whose == "lost" else intel.killed


def _of_type(whose: str, board: Blackboard, name: str) -> int:
    return RULES(board).count(_counts(board, whose), name)


def _of_role(whose: str, role: str, board: Blackboard) -> int:
    types = RULES(board).types
    return sum(n for type, n in _counts(board, whose).items() if types[type].role == role)


def _counting(whose: str, about: str) -> Iterator[Variable]:
    for role in ("worker", "soldier", "building"):
        yield Variable(f"{whose}.{role}s", "", partial(_of_role, whose, role))
    yield Variable(f"{whose}.TYPE", about, partial(_of_type, whose))


def _lead(board: Blackboard) -> float:
    odds = ODDS(board)
    return odds.own_strength / odds.enemy_strength if odds.enemy_strength else HUGE_RATIO


def _enemy_walk(board: Blackboard) -> float | None:
    view = VIEW(board)
    return view.enemy_start and GROUND(board).walk(view.base, view.enemy_start)


def _closest_enemy(board: Blackboard) -> float | None:
    view, buildings = VIEW(board), RULES(board).buildings
    return min(
        (distance(e, view.base) for e in view.enemies if e.type not in buildings), default=None
    )


def _chance(board: Blackboard, name: str) -> float:
    """It depends only on the seed and the name, so asking for it changes no other chance."""
    state = STATE(board)
    return Dice(f"{state.dice.seed}/{name}/{state.record(Departures).counts.get(name, 0)}").random()


def _members(board: Blackboard) -> list[Entity]:
    return SQUADS(board).members(SQUAD(board))


def _squad_health(board: Blackboard) -> float | None:
    types, units = RULES(board).types, _members(board)
    whole = sum(types[unit.type].hp for unit in units)
    return sum(types[unit.type].hp * unit.health for unit in units) / whole if whole else None


def _squad_front(board: Blackboard) -> Circle | None:
    """Round its unit that is nearest to an enemy, or else to its middle."""
    if not (units := _members(board)):
        return None
    front = nearest(units, nearest(VIEW(board).enemies, centre(units)) or centre(units)) or units[0]
    return Circle(front.x, front.z, RULES(board).near)


def _near(board: Blackboard, member: str) -> int | None:
    if not (asked := _NEAR.fullmatch(member)):
        return None
    view, rules, area = VIEW(board), RULES(board), PLACES(board).find(Place(name=asked["place"]))
    if not (area := area or (_squad_front(board) if asked["place"] == "squad" else None)):
        return None
    if asked["side"] == "enemy":
        things = view.enemy_grid.within(area.radius, area)
    else:
        side = view.allied if asked["side"] == "ally" else view.units + view.buildings
        things = within(side, area.radius, area)
    if asked["type"]:
        return rules.count(Counter([thing.type for thing in things]), asked["type"])
    return sum(thing.type not in rules.buildings for thing in things)


def _home_nodes(board: Blackboard, item: str) -> float:
    view, near = VIEW(board), RULES(board).near
    nodes = [node for node in view.nodes if node.item == item]
    return sum({n.id: n.amount for b in view.buildings for n in within(nodes, near, b)}.values())


def _lowest_health(board: Blackboard, name: str) -> float | None:
    view, rules = VIEW(board), RULES(board)
    types = rules.with_upgrades(rules.named(name))
    return min((e.health for e in view.units + view.finished if e.type in types), default=None)


VARIABLES: tuple[Variable, ...] = (
    Variable("time", "The match clock.", lambda b: VIEW(b).now, Seconds),
    Variable("stock.ITEM", "What it has to spend.", lambda b, item: LEDGER(b).stock.get(item)),
    *MeasureIncome.offers,
    Variable("nodes.ITEM", "What is left in the nodes near its buildings.", _home_nodes),
    Variable(
        "supply.free",
        "The supply that is not in use.",
        lambda b: VIEW(b).supply and LEDGER(b).supply_free,
    ),
    Variable("supply.used", "The supply in use.", lambda b: (s := VIEW(b).supply) and s.used),
    *_counting("own", "How many it has, finished or under way."),
    Variable("done.TYPE", "How many it has finished.", partial(_of_type, "done")),
    Variable("health.TYPE", "The lowest health among its own, from 0 to 1.", _lowest_health),
    *_counting("enemy", "How many it sees or has seen lately."),
    *_counting("ally", "How many it sees its allies have."),
    *_counting("lost", "How many it has lost since the start."),
    *_counting("killed", "How many enemies it has seen die since the start."),
    Variable(
        "own.strength", "The fighting strength of all its units.", lambda b: ODDS(b).own_strength
    ),
    Variable(
        "enemy.strength", "That of the enemy units it knows of.", lambda b: ODDS(b).enemy_strength
    ),
    Variable("lead", "`own.strength` divided by `enemy.strength`.", _lead),
    Variable("enemy.closest", "The distance to the nearest enemy unit.", _closest_enemy),
    Variable(
        "enemy.unseen",
        "The soldiers that enemies may have out of sight.",
        lambda b: unseen(STATE(b), "soldier"),
    ),
    Variable(
        "odds",
        "The predicted outcome of its team's soldiers attacking the weakest team's soldiers and"
        " towers, the unseen too. Above 1 is a win, and 2 is like outnumbering them two to one.",
        lambda b: ODDS(b).in_attack,
    ),
    Variable(
        "odds.home", "The same if the strongest attacks its towers.", lambda b: ODDS(b).at_home
    ),
    Variable("squad.size", "In a squad's tree: its units.", lambda b: len(SQUAD(b).units)),
    Variable("squad.health", "Their share of their hit points.", _squad_health),
    Variable(
        "squad.odds",
        "Its odds where it stands.",
        lambda b: (at := _squad_front(b)) and ODDS(b).at(at),
    ),
    Variable(
        "squad.phase", "`gathering`, `active` or `returning`.", lambda b: SQUAD(b).phase, object
    ),
    Variable(
        "near.PLACE.SIDE",
        "The units that it sees near a place, or near the `squad`. SIDE is `own`, `enemy` or"
        " `ally`. Add `.TYPE` to count one type of unit or building.",
        _near,
    ),
    Variable(
        "chance",
        "A number from 0 to 1 that the seed draws again at each think.",
        lambda b: _chance(b, f"at {VIEW(b).now:.6f}"),
    ),
    Variable(
        "chance.NAME",
        "The same, drawn once for each name: `chance.north < 30%`."
        " For the name of a squad, it is drawn again whenever that squad sets out.",
        _chance,
    ),
    Variable("map.width", "The map's extent in x.", lambda b: VIEW(b).map_size.x),
    Variable("map.height", "The map's extent in z.", lambda b: VIEW(b).map_size.z),
    Variable(
        "map.enemies", "The enemy factions that are still playing.", lambda b: len(VIEW(b).rivals)
    ),
    Variable("map.distance", "The path length to the nearest enemy start.", _enemy_walk),
    Variable(
        "map.open",
        "Whether any path leads to that start.",
        lambda b: _enemy_walk(b) is not None,
        bool,
    ),
    Variable(
        "story.NAME",
        "A variable of the game's.",
        lambda b, name: look_up(VIEW(b).story(), name),
        object,
    ),
    *(variable for kind in BUILT_IN.values() for variable in kind.variables),
)
"""One with no description is told of by another."""
TABLE = {re.sub(r"(?<=\.)[A-Z][A-Z.]+$", "", variable.name): variable for variable in VARIABLES}
"""Each by its name, and a family by its first word and a dot."""
PLAIN = [name for name in TABLE if not name.endswith(".")]
FAMILIES = {name: v.name.removeprefix(name) for name, v in TABLE.items() if name.endswith(".")}
"""What the members of each are."""


def variable_kind(name: str) -> Any:
    """The kind of value that a variable has; None if there is no such variable."""
    family, dot, member = name.partition(".")
    variable = TABLE.get(name if name in PLAIN else family + dot if member else "")
    return variable and variable.kind


class VariableNames(Collection[str]):
    """The variables that exist in a game. A family whose members are not known may have any."""

    def __init__(self, catalogue: Catalogue | None, **others: Iterable[str]) -> None:
        """`others` are members by what they are, such as `TRIGGER`."""
        members = {"ITEM": catalogue.items, "TYPE": ids_and_tags(catalogue)} if catalogue else {}
        members |= {of.replace("_", "."): tuple(names) for of, names in others.items()}
        self._open = tuple(family for family, of in FAMILIES.items() if of not in members)
        listed = (family + name for family, of in FAMILIES.items() for name in members.get(of, ()))
        self._names = dict.fromkeys([*PLAIN, *listed])

    def __contains__(self, name: object) -> bool:
        return name in self._names or str(name).startswith(self._open)

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)
