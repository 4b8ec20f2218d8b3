"""Warnings about the parts of a plan that need a capability which the host lacks."""

from collections.abc import Collection

from rtsai.core.conditions import Condition
from rtsai.core.doubts import parts_of
from rtsai.core.located import Faults
from rtsai.core.settings import fields_of
from rtsai.skirmish.host.capabilities import CAPABILITIES
from rtsai.skirmish.plan.fields import Plan


def unsupported(plan: Plan, offered: Collection[str] | None) -> Faults:
    """`offered` names the host's capabilities, and is None when they are not known."""
    if offered is None:
        return
    variables = [
        (path, variable)
        for path, _, part in parts_of(plan, Plan, ())
        if isinstance(part, Condition) and not part.options
        for variable in filter(None, (part.var, part.other))
    ]
    for capability in (c for c in CAPABILITIES if c.name not in offered):
        lack = f"the host lacks the capability `{capability.name}`"
        for field in fields_of(Plan):
            if field.name in capability.plan_fields and getattr(plan, field.name):
                yield (field.key,), f"has no effect: {lack}"
        for path, variable in variables:
            if {variable, variable.partition(".")[0]}.intersection(capability.variables):
                yield path, f"{variable} never has a value: {lack}"
