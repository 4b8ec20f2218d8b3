"""What comes of two units meeting, from the timing of their steps and blows.

A step takes about twice as long as a blow and cannot be called off. So two units that wait for
each other strike together, while one that arrives just after the other has begun a step strikes
for free. That is an ambush.
"""

from functools import cache
from math import ceil
from typing import Literal

from rtsai.hosts.microrts.rules import BLOW_CYCLES, Kind

Stance = Literal["standing", "striking", "coming", "going"]
"""What an enemy is doing. One that is `striking` a building is likely to go on, blow after blow."""

AMBUSH_ODDS = 0.7
"""The chance that an enemy walks on into an ambush instead of waiting for it."""
COMING = (1.0, 0.85, 0.7)
"""How much a duel counts, by the steps that are left before it starts, if the enemy is coming."""
NOT_COMING = (1.0, 0.3, 0.15)
"""The same if it is not."""
CYCLES_A_MINERAL = 160
"""The time of a barracks that is worth as much as one mineral."""


@cache
def duel(
    mine: Kind,
    hp: int,
    theirs: Kind,
    their_hp: int,
    steps: int,
    their_steps: int,
    lead: int,
    stance: Stance,
    passing: bool,
) -> tuple[float, float]:
    """The worth that our unit can expect to destroy and to lose.

    `steps` and `their_steps` are what each needs to bring the other in range. Ours is ready `lead`
    cycles before theirs. `passing` says that theirs is stepping out of a cell within our range.
    """
    free = their_free = 0
    ambush = False
    if passing:
        free += max(0, (lead - 1) // BLOW_CYCLES)
    elif steps == 0 and stance in ("standing", "striking"):
        free += max(0, ceil(lead / BLOW_CYCLES))
    if mine.range > theirs.range and steps < their_steps:
        free += min(their_steps, mine.range - 1) * _blows_a_step(theirs)
    elif mine.range < theirs.range:
        under_fire = min(steps, theirs.range - 1) - max(0, lead) // mine.step
        their_free += max(0, under_fire) * _blows_a_step(mine)
    elif steps == their_steps and stance == "striking":
        ambush = steps > 0 or (lead < 0 and lead % BLOW_CYCLES != 0)
    elif steps == their_steps and stance != "standing":
        ambush = _can_ambush(mine, theirs, steps, lead) and (steps == 0 or stance == "coming")

    hp_then = hp - their_free * theirs.damage
    gain, loss = _trade(mine, hp, hp_then, theirs, their_hp, free)
    if ambush:
        lucky_gain, lucky_loss = _trade(mine, hp, hp_then, theirs, their_hp, free + 1)
        gain += AMBUSH_ODDS * (lucky_gain - gain)
        loss += AMBUSH_ODDS * (lucky_loss - loss)
    weight = (COMING if stance in ("coming", "striking") else NOT_COMING)[min(steps, their_steps)]
    return weight * gain, weight * loss


def _blows_a_step(walker: Kind) -> int:
    return (walker.step - 1) // BLOW_CYCLES


def _can_ambush(mine: Kind, theirs: Kind, steps: int, lead: int) -> bool:
    """Whether ours can arrive after theirs, yet soon enough to land a blow within its next step."""
    window = theirs.step - BLOW_CYCLES - 1
    if steps == 0:
        return 0 < -lead <= window
    in_time = lead + (steps - 1) * theirs.step + window >= mine.step
    return in_time and mine.step - theirs.step < window


def _trade(
    mine: Kind, hp: int, hp_then: int, theirs: Kind, their_hp: int, free: int
) -> tuple[float, float]:
    """After `free` blows of ours, blow for blow until one falls."""
    their_hp_then = their_hp - free * mine.damage
    if their_hp_then <= 0:
        hp_then = hp
    while hp_then > 0 and their_hp_then > 0:
        hp_then -= theirs.damage
        their_hp_then -= mine.damage
    return harm(theirs, their_hp, their_hp - their_hp_then), harm(mine, hp, hp - hp_then)


@cache
def worth(kind: Kind) -> float:
    """What it is worth to kill or lose one, in minerals. A base has time to spare for workers."""
    return kind.cost + (kind.making / CYCLES_A_MINERAL if kind.role == "soldier" else 0)


def harm(kind: Kind, hp: int, damage: int) -> float:
    """The worth that a unit loses by so much damage. The last hit point counts double."""
    return worth(kind) * (hp + 1 if damage >= hp else damage) / (kind.hp + 1)
