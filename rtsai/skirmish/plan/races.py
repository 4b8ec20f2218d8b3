"""What a plan's name stands for in the seat of one race."""

from collections.abc import Mapping

from rtsai.skirmish.plan.extending import JOINT, parts_of
from rtsai.skirmish.plan.fields import Plan
from rtsai.skirmish.plan.layers import Layer


def name_for_race(name: str, race: str | None, library: Mapping[str, Plan | Layer]) -> str:
    """The name joined with the plan or layer whose id is the race's, if there is one.

    A race's layer goes right over the plan, and a race's plan goes under a name that has only
    layers. A plan with the id `name+race` is that race's own version of `name`.
    """
    first, *others = parts = parts_of(name, library)
    if race is None or race in parts or first not in library:
        return name
    if isinstance(library[first], Layer):
        return JOINT.join([race, *parts]) if isinstance(library.get(race), Plan) else name
    if (own := name + JOINT + race) in library:
        return own
    if isinstance(library.get(race), Layer) and JOINT not in first:
        return JOINT.join([first, race, *others])
    return name
