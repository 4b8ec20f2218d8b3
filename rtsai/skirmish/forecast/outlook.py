"""What it expects, and how good a course is in that light.

Looking ahead is dear, so the nodes take turns: in one think, one of them at most weighs choices.
"""

from collections.abc import Mapping
from math import inf, log
from typing import NamedTuple

from attrs import Factory, define, frozen

from rtsai.core.blackboard import Key
from rtsai.core.dice import Dice
from rtsai.core.geometry import Point, distance, nearest
from rtsai.core.lazy import lazy
from rtsai.core.settings import Share, setting
from rtsai.skirmish.command.ledger import Ledger
from rtsai.skirmish.economy.prices import Prices
from rtsai.skirmish.economy.wants import Asking, Books
from rtsai.skirmish.forecast.model import Course, Curve, Economy, Future
from rtsai.skirmish.forecast.playing import STEPS, play
from rtsai.skirmish.forecast.sides import Side, own_economy
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.host.services import Faction
from rtsai.skirmish.nodes import Clock
from rtsai.skirmish.state import FactionState
from rtsai.skirmish.view.ground import Ground
from rtsai.skirmish.view.sight import View

FEAR, EAGER = 1.0, 0.04
"""Against being richer in the end, how much it minds at each step that an enemy could outmatch it
at home, and how much it likes to be strong by then."""
FADING = 0.88
"""Each step counts for this share of the one before, since there is time to think again."""
SAFETY = 1.35
"""How strong it wants to be at home, as a multiple of the most that an enemy could send."""
HOPELESS = 6
"""It fears no danger more than this one. A soldier more would not help, so it had better grow."""
CLEARLY = 0.01
"""How much better a course must come out to take the place of the present one."""
PAUSE = 0.12
"""To put something off is to wait for this share of the horizon."""
BLUR = 0.5
"""The `variety` that it has on top of its own, with no skill at all."""
IN_DEMAND = 0.1
"""Stock that no unit costs counts only if the wants call for this share of the gatherers."""
MEASURED_SECONDS = 15
"""Before this, what comes in without gatherers is taken from the catalogue."""


@frozen
class Temper:
    caution: float = setting(
        "How much it fears an attack. With less, it is greedier.",
        default=1.0,
        minimum=0,
        maximum=10,
    )
    boldness: float = setting(
        "It attacks as if its odds were this many times as good.",
        default=1.0,
        minimum=0,
        maximum=10,
    )
    variety: Share = setting(
        "How far the seed moves those two, and its liking for each type.",
        default=0.05,
        minimum=0,
        maximum=0.5,
    )


@define
class Intent:
    """Something that it has decided to buy ahead of soldiers."""

    type: str
    count: int
    """How many to have. With 0, it is only to be able to make the type."""
    why: str = ""


@define
class Rival:
    """The most that one enemy could have."""

    strength: Curve = Factory(Curve)
    soldiers: Curve = Factory(Curve)
    walk: float = 0.0
    """The seconds between the two bases."""
    lands: float = 1.0
    """The share of an army that counts once it has gone from one base to the other."""
    seen_at: float = 0.0
    killed: int = 0
    spent: float = 0.0
    """What it is taken to have bought so far."""
    matched: float = 0.0
    """What this faction had bought by then."""


@define
class Outlook:
    """What lasts from one think to the next."""

    thinks: int = 0
    turn: int = 0
    askers: int = 0
    horizon: float = inf
    """How many seconds ahead it looks."""
    worth: dict[str, float] = Factory(dict)
    trains: list[str] = Factory(list)
    rivals: dict[str, Rival] = Factory(dict)
    scouted_at: float = 0.0
    """When its last scout came back or was lost."""

    workers: int | None = None
    militia: bool = False
    paused: bool = False
    """These three are as in a `Course`."""
    intents: dict[str, Intent] = Factory(dict)
    """By the slot of the node that has chosen each."""
    mix: dict[str, float] = Factory(dict)
    """The quality of each type that is worth training now."""
    makers: set[str] = Factory(set)
    claims: int = 0
    """The free nodes on its side of the map on which it could build."""

    strength: Curve = Factory(Curve)
    """Of its army, on the present course."""
    danger: float = 0.0
    threat: str = ""


class Threat(NamedTuple):
    """What the enemies could have at its base by a time."""

    time: float
    strength: float
    soldiers: float


class Verdict(NamedTuple):
    score: float
    future: Future
    danger: float
    """At the worst moment, the enemy's strength at its base as a multiple of its own there."""
    worst: Threat
    fear: float
    """What all the moments of danger have taken off its score."""

    def threat(self) -> str:
        time, _, theirs = self.worst
        ours = self.future.soldiers.at(time)
        words = "they can be here with {:.0f} soldiers at {}, and it would have {:.0f}"
        return words.format(theirs, Clock(time), ours)

    def is_safer_than(self, other: "Verdict") -> bool:
        return self.fear + CLEARLY < other.fear

    def against(self, other: "Verdict") -> str:
        """Why this is better."""
        if self.is_safer_than(other):
            return other.threat()
        gain, curve = self.future.wealth / (other.future.wealth or 1) - 1, self.future.strength
        if gain < CLEARLY:
            return "it would be as strong, and sooner"
        return f"it would be {gain:.0%} stronger at {Clock(curve.start + STEPS * curve.step)}"


@define(slots=False)
class Foresight:
    """One think's use of the outlook."""

    rules: Rules
    view: View
    state: FactionState
    ledger: Ledger
    ground: Ground
    temper: Temper
    skill: float
    outlook: Outlook
    turn: int | None
    """Whose turn it is, in the order in which the nodes ask. None in a think without one."""

    def is_my_turn(self) -> bool:
        self.outlook.askers += self.turn is not None
        return self.turn == self.outlook.askers - 1

    @property
    def has_looked(self) -> bool:
        """Whether a node has had its own economy worked out in this think."""
        return "economy" in vars(self)

    def whim(self, name: str) -> float:
        """A factor near 1 that the seed draws once."""
        spread = self.temper.variety + BLUR * (1 - self.skill)
        drawn = spread * (2 * Dice(f"{self.state.dice.seed}/{name}").random() - 1)
        return 1 + drawn if drawn > 0 else 1 / (1 - drawn)

    @lazy
    def prices(self) -> Prices:
        view, takings = self.view, self.state.record(Books).takings
        untimed = not any(each.gained for each in takings.values())
        node = nearest(view.nodes, view.base) if untimed else None
        return Prices.measured(self.rules, takings, distance(node, view.base) if node else 0)

    @lazy
    def flows(self) -> dict[str, float]:
        """With none of an item coming in, it counts on one building that would earn it."""
        rules, stock, income = self.rules, self.ledger.stock, self.state.record(Books).income
        return {
            item: stock.get(item, 0) / self.outlook.horizon
            + (income.get(item) or max([1e-9, *(k.income.get(item, 0) for k in rules.earners)]))
            for item in rules.items
            if item not in self.prices.common
        }

    @lazy
    def side(self) -> Side:
        view, outlook = self.view, self.outlook
        facts = view.faction, +view.done, outlook.worth, outlook.trains, self.flows
        return Side(self.rules, view, self.prices, outlook.horizon, *facts, self.ledger.banned)

    @lazy
    def economy(self) -> Economy:
        rules, view, books = self.rules, self.view, self.state.record(Books)
        trickle = {
            item: books.income.get(item, 0)
            if item not in books.takings and view.now >= MEASURED_SECONDS
            else rules.income(view.done, item, view.edge.ours)
            for item in rules.items
        }
        trained = [id for id in self.outlook.mix if id in rules.soldiers] or self.outlook.trains
        used = {item for id in (*trained, *rules.workers) for item in rules.types[id].cost}
        stock = {
            item: n
            for item, n in self.ledger.stock.items()
            if item in used or books.demand.get(item, 0) > IN_DEMAND
        }
        ordered = [project.type for project in books.projects if project.placement]
        economy = own_economy(self.side, self.prices.of(stock), self.prices.of(trickle), ordered)
        economy.staff = max(sum(each.staff for each in books.takings.values()), 2)
        if self.outlook.militia:
            economy.enlisted = max(economy.workers - (self.outlook.workers or 0), 0)
        return economy

    def walk_to(self, rival: Faction, side: Side) -> float:
        """The seconds from one base until the other is in reach. With no way, it takes twice."""
        view, types, start = self.view, self.rules.types, Point(*rival.start)
        speeds = [types[id].speed for id in side.trains if types[id].speed]
        way = self.ground.walk(view.base, start) or 2 * distance(view.base, start)
        return max(way - self.rules.near, way / 2) * len(speeds) / (sum(speeds) or 1)

    def steps_to(self, intent: Intent) -> list[str]:
        """What is still to be bought for it."""
        rules, owned = self.rules, self.ledger.owned
        route = rules.missing(intent.type, +owned, self.view.faction.race) or []
        lacks = rules.count(owned, intent.type) < intent.count
        return route + [intent.type] * lacks if lacks or not intent.count else []

    def course(self, intents: Mapping[str, Intent] | None = None) -> Course:
        outlook = self.outlook
        chosen = sorted((outlook.intents if intents is None else intents).items())
        steps = dict.fromkeys(id for _, intent in chosen for id in self.steps_to(intent))
        workers = self.economy.workers if outlook.workers is None else outlook.workers
        pause = PAUSE * outlook.horizon * outlook.paused
        return Course(workers, self.side.purchases(steps), outlook.militia, pause)

    def judge(self, course: Course) -> Verdict:
        future, threats = play(self.economy, course, self.outlook.horizon), self._threats
        score, fear, weight, worst = log(future.wealth + 1e-9), 0.0, 1.0, (0.0, threats[0])
        for home, threat in zip(future.at_home.values, threats, strict=True):
            worst = max(worst, (danger := threat.strength / (home + 1e-9), threat))
            score += weight * EAGER * log(home + 1e-9)
            fear += weight * FEAR * log(min(max(danger * self._safety, 1), HOPELESS))
            weight *= FADING
        return Verdict(score - fear, future, *worst, fear)

    def adopt(self, verdict: Verdict) -> None:
        """Note what it expects, once it has chosen a course."""
        outlook = self.outlook
        outlook.strength, outlook.threat = verdict.future.strength.rounded(), verdict.threat()
        outlook.danger = round(min(verdict.danger, 100), 6)

    @lazy
    def rivals(self) -> list[Rival]:
        known = self.outlook.rivals
        return [known[faction.id] for faction in self.view.rivals if faction.id in known]

    @lazy
    def share(self) -> float:
        """The part of the enemies that it must reckon to face itself."""
        view = self.view
        return 1 / max(len({rival.team for rival in view.rivals}), 1) / (1 + len(view.allies))

    @lazy
    def _safety(self) -> float:
        return SAFETY * self.temper.caution * self.whim("caution") * (1 + self.skill) / 2

    @lazy
    def _threats(self) -> list[Threat]:
        """At each step. An army that it knows of may be half way here already."""
        threats, now = [], self.view.now
        for ahead in (step * self.outlook.horizon / STEPS for step in range(STEPS + 1)):
            there = [(r, now + ahead - r.walk) for r in self.rivals if ahead >= r.walk / 2]
            strength = self.share * sum(r.lands * r.strength.at(time) for r, time in there)
            soldiers = sum(rival.soldiers.at(time) for rival, time in there)
            threats.append(Threat(now + ahead, strength, soldiers))
        return threats


FORESIGHT = Key[Foresight]("foresight")


class Choosing(Asking):
    """The base of the nodes that post wants by the forecast."""

    for_the_faction = True
    foresight = FORESIGHT.write()

    @property
    def outlook(self) -> Outlook:
        return self.foresight.outlook
