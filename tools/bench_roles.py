"""The share of a 60 Hz frame that 1,000 NPCs take, 100 of them driving.

It counts the CPU time of `RolesAi.update` and `notice`, with the host's answers to their queries
and without the town's own physics. No NPC is slowed with `set_pace`.

    python tools/bench_roles.py
"""

from collections.abc import Iterator
from itertools import product
from statistics import fmean, quantiles
from time import process_time

from rtsai.core.dice import Dice
from rtsai.hosts.demos.roles.document import TownPlan
from rtsai.hosts.demos.roles.world import Town
from rtsai.roles import Point, RolesAi, Stimulus
from rtsai.roles.cast import Npc, Race
from rtsai.roles.rules import Rules

FRAME = 1 / 60
WARM_UP_FRAMES, FRAMES, FRAMES_A_SHOT = 180, 600, 120
STREETS, BLOCK_METRES = 10, 100


def npc_frame_share() -> float:
    return fmean(frame_shares(Rules()))


def frame_shares(rules: Rules) -> list[float]:
    """Each frame's share, once the traffic is moving. A shot falls somewhere every two seconds."""
    plan, dice = city(rules), Dice("shots")
    town = Town(plan)
    ai = RolesAi(town, plan)
    ai.start_race("cup", [npc.id for npc in plan.npcs if npc.id.startswith("racer")])
    shares = []
    for frame in range(WARM_UP_FRAMES + FRAMES):
        shot = Stimulus("shot", *dice.choice(list(plan.places.values())))
        start = process_time()
        if frame % FRAMES_A_SHOT == 0:
            ai.notice(shot)
        ai.update()
        shares.append((process_time() - start) / FRAME)
        town.step(FRAME)
    moving = sum(car.speed > 1 for car in town.street.cars)
    assert moving >= 50, f"only {moving} cars are moving, so this would flatter the drivers"
    return shares[WARM_UP_FRAMES:]


def city(rules: Rules) -> TownPlan:
    """Ten streets by ten, with lights at every crossing."""
    streets = range(STREETS)
    places = {
        f"{x}/{z}": Point(x * BLOCK_METRES, z * BLOCK_METRES) for x, z in product(streets, streets)
    }
    roads = [tuple(f"{x}/{z}" for x in streets) for z in streets]
    roads += [tuple(f"{x}/{z}" for z in streets) for x in streets]
    return TownPlan(
        rules=rules,
        places=places,
        roads=tuple(roads),
        races={"cup": Race(gates=("8/1", "8/8", "1/8", "1/1"), laps=9)},
        npcs=tuple(_people(list(places))),
        lights=tuple(places),
        clock="8:00",
        player="5/5",
    )


def _people(places: list[str]) -> Iterator[Npc]:
    dice = Dice("people")

    def some(count: int) -> tuple[str, ...]:
        return tuple(dice.choice(places) for _ in range(count))

    for n in range(85):
        yield Npc(id=f"driver{n}", role="driver", at=places[n], route=some(4), loop=True)
    for n in range(5):
        yield Npc(id=f"tail{n}", role="driver", at=places[90 + n], follow=f"driver{n}")
    for n in range(10):
        yield Npc(id=f"racer{n}", role="driver", at="1/1")
    for n in range(450):
        yield Npc(id=f"target{n}", role="target", at=dice.choice(places), route=some(3))
    for n in range(200):
        home, work = some(2)
        yield Npc(id=f"resident{n}", role="resident", at=home, work=work)
    for n in range(200):
        yield Npc(id=f"witness{n}", role="witness", at=dice.choice(places), route=some(3))
    for n in range(25):
        yield Npc(id=f"vip{n}", role="vip", at=dice.choice(places))
        yield Npc(id=f"hostage{n}", role="hostage", at=dice.choice(places))


if __name__ == "__main__":
    for title, rules in (
        ("at the default pace", Rules()),
        ("if all think in every frame", Rules(think_seconds=0, drive_seconds=0)),
    ):
        shares = frame_shares(rules)
        tail = quantiles(shares, n=100)[-1]
        print(f"{title}: mean {fmean(shares):.3f}, 99th percentile {tail:.3f}")
