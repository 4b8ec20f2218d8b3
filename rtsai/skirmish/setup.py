"""What is checked before a match: that the host has its services, and that the plans fit it."""

from collections.abc import Collection, Iterable

from rtsai.core.errors import require_methods
from rtsai.core.located import DocumentError, Problem, collecting
from rtsai.skirmish.host.capabilities import CAPABILITIES
from rtsai.skirmish.host.catalogue import Catalogue
from rtsai.skirmish.host.services import Host
from rtsai.skirmish.plan.checking import check_plan
from rtsai.skirmish.plan.fields import Plan
from rtsai.skirmish.plan.library import shipped_plans
from rtsai.skirmish.plan.mods import Mod, apply_mods
from rtsai.skirmish.registry import NodeTypes


def check_host(host: Host) -> Catalogue:
    """The host's catalogue, once it is clear that it has every method that this calls for."""
    require_methods(host, Host, "every host")
    catalogue = host.catalogue()
    for capability in CAPABILITIES:
        if capability.requiring(catalogue):
            require_methods(host, capability.service, capability.description)
    return catalogue


def playable_plans(
    plans: Iterable[Plan] | None,
    mods: Iterable[Mod],
    catalogue: Catalogue,
    nodes: NodeTypes,
    named: Collection[str],
    capabilities: Collection[str],
) -> tuple[dict[str, Plan], list[Problem]]:
    """The game's plans as the mods leave them, checked, and their warnings.

    A game that gives no plans gets the shipped ones. Unless it has `named` one, that need not fit.
    """
    shipped = shipped_plans() if plans is None else []
    given = list(shipped if plans is None else plans)
    errors: list[Problem] = []
    warnings: list[Problem] = []
    playable: dict[str, Plan] = {}
    for index, plan in enumerate(given):
        if any(plan.id == earlier.id for earlier in given[:index]):
            errors.append(plan.origin.problem(("id",), f"duplicate plan id {plan.id!r}"))
    for plan in apply_mods(given, mods):
        optional = plan.id not in named and any(plan is other for other in shipped)
        with collecting([] if optional else errors):
            playable[plan.id], found = check_plan(plan, catalogue, nodes, capabilities)
            warnings += [] if optional else found
    if errors:
        raise DocumentError(errors)
    return playable, warnings
