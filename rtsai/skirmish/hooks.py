"""Hooks: a game's say just before an attack, a building or a defence."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Literal, get_args

from attrs import frozen

from rtsai.core.conditions import look_up, unmet
from rtsai.core.errors import RtsaiError, unknown
from rtsai.core.events import Payload, log
from rtsai.core.located import Faults
from rtsai.core.scalars import number
from rtsai.core.settings import Seconds, setting
from rtsai.skirmish.settings import Conditions, conditions

HookName = Literal["ai.attack", "ai.build", "ai.defend"]
HookFunction = Callable[[Payload], object]
"""Cancels by returning False or setting `cancel`; changes the payload or returns the changes."""
Story = Callable[[], object]

_NUMBERS = ("wave", "size", "planned", "x", "z", "step", "attacker", "target")


def variable_kind(name: str) -> Any:
    """What a hook's conditions find under a name. Any that the payload lacks is the story's."""
    return Seconds if name == "at" else float if name in _NUMBERS else object


@frozen
class Redirect:
    """Where a wave goes instead."""

    x: float | None = setting("The new x.", default=None, minimum=0)
    z: float | None = setting("The new z.", default=None, minimum=0)


@frozen
class Hook:
    """A hook written as a document."""

    id: str = setting("What it is called.", default="")
    hook: HookName = setting("The action that it runs before.")
    when: Conditions = conditions("It acts only if all of these hold.", key="if")
    cancel: bool = setting("Whether it cancels the action.", default=False)
    redirect: Redirect | None = setting("Sends a wave elsewhere.", default=None, key="set")

    def problems(self) -> Faults:
        if self.redirect and self.hook != "ai.attack":
            yield ("set",), f"only ai.attack can be redirected, not {self.hook}"

    def answer(self, story: Story, payload: Payload) -> Payload | None:
        def variable(name: str) -> object:
            if name in payload:
                return payload[name]
            return look_up(story(), name.removeprefix("story."))

        if unmet(self.when, variable):
            return None
        place = {"x": self.redirect.x, "z": self.redirect.z} if self.redirect else {}
        return {"cancel": self.cancel} | {k: v for k, v in place.items() if v is not None}


class Hooks:
    def __init__(self) -> None:
        self._chains: dict[str, list[Hook | HookFunction]] = {n: [] for n in get_args(HookName)}

    def add(self, name: str, hook: Hook | HookFunction) -> Callable[[], None]:
        if name not in self._chains:
            raise RtsaiError(unknown("hook", name, self._chains))
        if not (callable(hook) or isinstance(hook, Hook)):
            raise RtsaiError(f"a hook must be a function or one hook document, not {hook!r}")
        chain = self._chains[name]
        chain.append(hook)
        return lambda: chain.remove(hook) if hook in chain else None

    def ask(self, name: HookName, payload: Payload, story: Story) -> Payload | None:
        """Run the chain. None if it cancels, else the payload with the changes that are allowed."""
        for hook in tuple(self._chains[name]):
            draft = dict(payload)
            try:
                answer = (partial(hook.answer, story) if isinstance(hook, Hook) else hook)(draft)
                draft.update(answer if isinstance(answer, Mapping) else {})
                if answer is False or draft.get("cancel"):
                    return None
                if name == "ai.attack":
                    payload = payload | {"x": number(draft["x"]), "z": number(draft["z"])}
            except Exception:
                log.exception("a hook for %s raised, or left no position", name)
        return payload
