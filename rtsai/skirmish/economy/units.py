"""Wants for units: so many workers, and an army in a mix."""

from collections import Counter
from math import ceil, floor, inf

from attrs import frozen

from rtsai.core.settings import Share, setting
from rtsai.skirmish.command.roster import BUILDING, ROSTER, Commander
from rtsai.skirmish.economy.wants import Asking, Option, Want, Wanting
from rtsai.skirmish.host.rules import UNITS
from rtsai.skirmish.nodes import VARIABLES
from rtsai.skirmish.settings import Conditions, conditions, counted, listed
from rtsai.skirmish.state import Priority
from rtsai.skirmish.view.memory import unseen


@frozen
class Troop:
    """An entry of `army`."""

    unit: str = setting(
        "The unit to train. If it is a worker, those beyond `workers` are soldiers.", names="unit"
    )
    weight: float = setting("Its share of the army, relative to the other weights.", minimum=0)
    when: Conditions = conditions("It is trained only while these hold.")
    max: int | None = counted(
        "The most of these that it keeps, counting those queued and those in squads.", default=None
    )


@frozen
class Adapt:
    """Adaptive difficulty. The minimums are here; the maximums are `workers` and `armyCap`."""

    lead: float = setting(
        "The strength and workers that it aims for, as a multiple of what it saw of the enemy's.",
        minimum=0.1,
        maximum=10,
    )
    min_army: int = counted("It always aims for at least this many soldiers.", default=3)
    min_workers: int = counted("It always aims for at least this many workers.", default=4)
    when: Conditions = conditions("It adapts only while these hold. Otherwise it plays to win.")


@frozen
class _Paced(Wanting):
    adapt: Adapt | None = setting("Keep no more than a lead over the enemy.", default=None)


class _Training(Asking):
    roster = ROSTER.read()
    variables = VARIABLES.read()
    settings: _Paced

    def _adapting(self) -> Adapt | None:
        adapt = self.settings.adapt
        return adapt if adapt and not self.variables.unmet(adapt.when) else None

    def _workers(self) -> int:
        """How many it has, counting those queued."""
        return len(self.roster.workers) + sum(self.view.queued[id] for id in self.rules.workers)

    def _want(self, mix: dict[str, Option], count: float) -> Want:
        settings = self.settings
        want = Want(self.rules.types[next(iter(mix))], count=count, mix=mix)
        want.patience, want.prerequisites = settings.patience, settings.prerequisites
        return want


class TrainWorkers(_Training):
    """Keeps so many workers, counting those queued."""

    @frozen
    class Settings(_Paced):
        count: int = counted("How many to keep.")
        mix: dict[str, float] = listed(
            "Each type's weight. By default, a building trains its first type of worker.",
            factory=dict,
            minimum=0.001,
            names="unit",
        )
        army_supply: Share | None = setting(
            "The share of the game's supply cap that workers may not use.",
            default=None,
            minimum=0,
            maximum=1,
        )

    settings: Settings

    def label(self) -> str:
        return f"TrainWorkers (up to {self.settings.count})"

    def act(self) -> bool | None:
        wanted, have = self._wanted(), self._workers()
        mix = self._in_a_mix(wanted) if self.settings.mix else self._of_any_type(wanted - have)
        if not mix:
            report = self.succeed if self.settings.mix or have >= wanted else self.fail
            return report("{} of {}", have, wanted)
        count = sum(option.room for option in mix.values()) if self.settings.mix else wanted - have
        return self.ask(self._want(mix, count), "{} of {}", have, wanted)

    def _wanted(self) -> int:
        rules, wanted, share = self.rules, self.settings.count, self.settings.army_supply
        each = max((rules.types[id].supply for id in rules.workers), default=0)
        if share and each and (supply := self.view.supply):
            wanted = min(wanted, floor(supply.cap * (1 - share) / each))
        if adapt := self._adapting():
            seen = sum(self.view.enemy_types[id] for id in rules.workers)
            lead = ceil(adapt.lead * (seen + unseen(self.state, "worker")))
            wanted = min(wanted, max(lead, adapt.min_workers))
        return wanted

    def _of_any_type(self, count: int) -> dict[str, Option]:
        rules, barrier, mix = self.rules, self.ledger.barrier, dict[str, Option]()
        if count < 1 or not rules.workers:
            return mix
        for maker in dict.fromkeys(building.type for building in self.view.finished):
            made = (id for id in rules.types[maker].makes if id in rules.workers)
            if first := next((id for id in made if not barrier(rules.types[id])), None):
                mix[first] = Option(1, 0, count)
        any_one = self.ledger.best_of([rules.types[id] for id in rules.workers])
        return mix or {any_one.id: Option(1, 0, count)}

    def _in_a_mix(self, count: int) -> dict[str, Option]:
        """Each type that is under its share of the count, which is one at least."""
        weights, mix = self.settings.mix, {}
        for name, weight in weights.items():
            have = self.rules.count(self.ledger.owned, name)
            if have < (wanted := max(round(count * weight / sum(weights.values())), 1)):
                mix[self.ledger.best(name, *UNITS).id] = Option(wanted, have, wanted - have)
        return mix


class EnlistSpareWorkers(Commander):
    """Counts the workers beyond a number as soldiers, if the army is to have workers in it."""

    @frozen
    class Settings:
        keep: int = counted("How many stay workers. Those at work are the first to.")
        army: tuple[str, ...] = listed(
            "It acts only if one of these types or tags is a worker. By default it always acts.",
            default=(),
            names="unit",
        )

    settings: Settings

    def act(self) -> bool:
        settings = self.settings
        if settings.army and not self.rules.all_named(settings.army, "worker"):
            return self.succeed("the army lists no worker")
        return self.succeed("{} count as soldiers", enlist_spare_workers(self, settings.keep))


def enlist_spare_workers(node: Commander, keep: int) -> int:
    roster, squads = node.roster, node.squads
    doing, standby = node.orders.doing, node.orders.standing.standby
    away = {id for wave in squads.of_kind("wave", "active", "returning") for id in wave.units}
    at_home = [u for u in roster.workers if u.order not in BUILDING and u.id not in away]
    at_home.sort(
        key=lambda unit: (
            doing[unit.id] != "gather",
            unit.id in standby or squads.priority_of(unit) > Priority.FREE,
        )
    )
    kept = {unit.id for unit in at_home[:keep]}
    kept |= {unit.id for unit in roster.workers if unit.order in BUILDING}
    spare = [unit for unit in roster.workers if unit.id not in kept]
    roster.soldiers += spare
    roster.workers = [unit for unit in roster.workers if unit.id in kept]
    roster.kept_workers = keep
    return len(spare)


class ArmyWeights(_Training):
    """Has each building train, of the types that it can make, the one furthest under its weight."""

    headed = True

    @frozen
    class Settings(_Paced):
        army: tuple[Troop, ...] = listed("What to train, and in what mix.")
        cap: int | None = counted("It trains none beyond this many soldiers in all.", default=None)
        counter: float = setting(
            "How strongly the mix favours units that beat the enemy units it has seen.",
            default=0.0,
            minimum=0,
            maximum=4,
        )
        hold_mix: bool = setting(
            "Whether a type that is over its share waits for the others.", default=False
        )
        urgent: bool = setting(
            "Whether it stays ahead even of a build step that has waited too long.", default=False
        )

    settings: Settings

    def label(self) -> str:
        return f"ChooseMix ({', '.join(f'{t.weight:g} {t.unit}' for t in self.settings.army)})"

    def act(self) -> bool | None:
        queued = self.view.queued
        spare = max(self._workers() - max(self.roster.kept_workers, len(self.roster.workers)), 0)
        spare *= bool(self.rules.all_named((t.unit for t in self.settings.army), "worker"))
        if not (mix := self._mix(spare)):
            return self.fail("no unit is wanted")
        size = len(self.roster.soldiers) + sum(queued[id] for id in self.rules.soldiers) + spare
        if size >= (cap := self._cap()):
            return self.succeed("the army is at its cap of {}", cap)
        best = self._counter(mix) if self.settings.counter else None
        held = self._hold(mix) if self.settings.hold_mix else []
        want = self._want(mix, cap - size)
        want.purpose, want.firm = "army", self.settings.urgent
        notes = [f"{best} does best against what it has seen"] * bool(best)
        notes += [f"{' and '.join(held)} must wait for the others"] * bool(held)
        return self.ask(want, *(("{}", "; ".join(notes)) if notes else ()))

    def _mix(self, spare_workers: int) -> dict[str, Option]:
        """The entries whose conditions hold, and that are under their `max`."""
        rules, ledger, mix = self.rules, self.ledger, dict[str, Option]()
        soldiers = Counter([unit.type for unit in self.roster.soldiers])
        for troop in self.settings.army:
            room = inf if troop.max is None else troop.max - rules.count(ledger.owned, troop.unit)
            if troop.weight and room > 0 and not self.variables.unmet(troop.when):
                id = ledger.best(troop.unit, *UNITS).id
                queued = min(self.view.queued[id], spare_workers if id in rules.workers else inf)
                option = mix.setdefault(id, Option(0, soldiers[id] + int(queued), 0))
                option.weight, option.room = option.weight + troop.weight, max(option.room, room)
        return mix

    def _cap(self) -> float:
        rules, cap = self.rules, inf if self.settings.cap is None else self.settings.cap
        if not (adapt := self._adapting()):
            return cap
        theirs = sum(self.view.enemy_types[id] * rules.power[id] for id in rules.soldiers)
        kinds = (self.ledger.best(troop.unit, *UNITS) for troop in self.settings.army)
        each = [rules.power[kind.id] for kind in kinds if rules.power[kind.id]] or [1]
        soldiers = theirs * len(each) / sum(each) + unseen(self.state, "soldier")
        return min(cap, max(ceil(adapt.lead * soldiers), adapt.min_army))

    def _counter(self, mix: dict[str, Option]) -> str | None:
        """Weigh each type by the damage it would deal, over what it takes, and name the best."""
        rules, types = self.rules, self.rules.types
        foes = [
            (id, n)
            for id, n in self.view.enemy_types.items()
            if types[id].role == "soldier" and (types[id].dps or not types[id].carries)
        ]

        def factor(attacker: str, victim: str) -> float:
            dps = types[attacker].dps
            return rules.damage(attacker, victim) / dps if dps else rules.bonus(attacker, victim)

        def edge(id: str) -> float:
            dealt = sum(n * factor(id, foe) for foe, n in foes)
            return (dealt + 1) / (sum(n * factor(foe, id) for foe, n in foes) + 1)

        edges = {id: edge(id) for id in mix}
        for id, option in mix.items():
            option.weight *= edges[id] ** self.settings.counter
        return max(edges, key=edges.__getitem__) if foes else None

    def _hold(self, mix: dict[str, Option]) -> list[str]:
        """The type that is furthest behind sets the size of army that the others may fill up to."""
        ledger, types = self.ledger, self.rules.types
        able = {id: option for id, option in mix.items() if not ledger.barrier(types[id])}
        size = min(((ledger.owned[id] + 1) / o.weight for id, o in able.items()), default=0)
        for id, option in able.items():
            option.room = min(
                option.room, ceil(round(size * option.weight, 6)) + 1 - ledger.owned[id]
            )
        return [id for id, option in able.items() if option.room < 1]
