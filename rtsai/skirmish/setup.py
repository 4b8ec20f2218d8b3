"""What is checked before a match: that the host has its services, and that the plans fit it."""

from collections.abc import Callable, Collection, Iterable, Sequence

from rtsai.core.errors import require_methods
from rtsai.core.located import DocumentError, Problem, SourceLocation, collecting
from rtsai.skirmish.host.capabilities import CAPABILITIES, capabilities_of, places_of
from rtsai.skirmish.host.catalogue import Catalogue
from rtsai.skirmish.host.services import Host
from rtsai.skirmish.plan.checking import Checked, check_plan
from rtsai.skirmish.plan.fields import Plan
from rtsai.skirmish.plan.layers import Layer
from rtsai.skirmish.plan.library import shipped_library, whole_plans
from rtsai.skirmish.plan.mods import Mod, apply_mods
from rtsai.skirmish.plan.playbook import Playbook
from rtsai.skirmish.tree.registry import NodeTypes
from rtsai.skirmish.view.places import BUILT_IN_PLACES

Check = Callable[[Plan], Checked]


def check_host(host: Host) -> Catalogue:
    """The host's catalogue, once it is clear that it has every method that this calls for."""
    require_methods(host, Host, "every host")
    catalogue = host.catalogue()
    for capability in CAPABILITIES:
        if capability.requiring(catalogue):
            require_methods(host, capability.service, capability.description)
    return catalogue


def plan_checker(
    host: Host, catalogue: Catalogue, nodes: NodeTypes, named: Collection[str]
) -> Check:
    """Only the `named` plans must find their places, since the others may be for other maps."""
    offered, places = capabilities_of(host), places_of(host)
    cause = "is never used, since this name is built in"
    hidden = [Problem(SourceLocation("map"), (n,), cause) for n in places if n in BUILT_IN_PLACES]

    def check(plan: Plan) -> Checked:
        size = host.map_size() if plan.id in named and host.started() else None
        known = places if plan.id in named else None
        checked = check_plan(plan, catalogue, nodes, offered, known, size)
        checked.warnings.extend(hidden)
        return checked

    return check


def playable_plans(
    plans: Iterable[Plan | Layer] | None,
    mods: Sequence[Mod],
    named: Collection[str],
    check: Check,
    usual_race: str | None = None,
) -> Playbook:
    """The game's plans as the mods leave them, checked.

    A game that gives no plans, or only layers, gets the shipped plans. Unless it has `named` one,
    that need not fit. The `usual_race` is for a name that has only layers, and no seat.
    """
    given = list(plans or ())
    ids = [each.id for each in given]
    spare = [each for each in shipped_library() if each.id not in ids]
    shipped = spare if plans is None or (given and not whole_plans(given)) else []
    errors = [
        each.origin.problem(("id",), f"duplicate plan id {each.id!r}")
        for index, each in enumerate(given)
        if each.id in ids[:index]
    ]
    playable: list[Checked] = []
    modded = apply_mods([*shipped, *given], mods)
    optional: list[Plan] = []
    for plan in whole_plans(modded):
        if plan.id not in named and any(plan is other for other in shipped):
            optional.append(plan)
            continue
        with collecting(errors):
            playable.append(check(plan))
    if errors:
        raise DocumentError(errors)
    # As in `extends`, a part of `hard+hasty` that the game lacks is sought among the shipped plans.
    parts = [*([] if shipped else spare), *modded]
    return Playbook(playable, parts, check, usual_race, optional)
