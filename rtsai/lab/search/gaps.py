"""What a catalogue leaves out that a plan needs."""

from rtsai.core.errors import RtsaiError
from rtsai.core.events import log
from rtsai.skirmish.host.rules import Rules


def check_gaps(rules: Rules) -> None:
    """Raise if no plan could win the game, and warn of what must be guessed. Both name a field."""
    armed = [id for id in (*rules.soldiers, *rules.workers) if rules.types[id].dps]
    if not armed:
        raise _too_little("no unit has any `dps`, so nothing can fight")
    made = [id for id in armed if rules.makers[id]]
    if not made:
        raise _too_little(f"no type's `makes` lists a unit that fights, such as {armed[0]}")
    obstacles = [_obstacle(rules, id) for id in made]
    if all(obstacles):
        raise _too_little(obstacles[0])
    kinds = [rules.types[id] for id in made]
    lacking = {
        "`cost`, so units are priced by their time": not any(kind.cost for kind in kinds),
        "`seconds`, so times are guessed": not any(kind.seconds for kind in kinds),
        "`hp`, so all are taken to be as tough": all(k.hp == 1 for k in rules.types.values()),
        "`speed`, so range is overrated": not any(kind.speed for kind in kinds),
    }
    for gap in (gap for gap, holds in lacking.items() if holds):
        log.warning("no soldier in the catalogue has %s", gap)


def _obstacle(rules: Rules, id: str) -> str:
    catalogue, start = rules.catalogue, rules.starting()
    earned = {item for kind in catalogue.types for item in (*kind.gathers, *kind.income)}
    earned.update(catalogue.points.income if catalogue.points else ())
    for item, cost in rules.types[id].cost.items():
        if cost and item not in earned:
            return f"{id} costs {item}, but no type's `gathers` or `income` lists it"
    if rules.missing(id, start) is None:
        owned = ", ".join(sorted(start)) or "nothing"
        return f"no chain of `makes` and `requires` leads from the start ({owned}) to {id}"
    return ""


def _too_little(cause: str) -> RtsaiError:
    return RtsaiError(f"the catalogue says too little to write a plan from: {cause}")
