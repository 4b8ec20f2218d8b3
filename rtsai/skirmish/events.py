"""What the opponent tells its game, and what it asks of the hooks first."""

from typing import Any

from rtsai.core.events import Payload
from rtsai.skirmish.hooks import HookName, Hooks
from rtsai.skirmish.view.sight import View

ACCOUNT = (
    "rts.ai.wave",
    "rts.ai.strike",
    "rts.ai.retreat",
    "rts.ai.defend",
    "rts.ai.build",
    "rts.ai.skip",
    "rts.ai.variant",
    "rts.ai.veto",
    "rts.ai.signal",
)
"""The events that an engine on the bridge gets unless it asks for others."""
MATCH_EVENTS = (*ACCOUNT, "rts.ai.lapse", "rts.ai.squad", "rts.ai.trigger")
"""The events that tell the story of a match."""
EVENTS = (*MATCH_EVENTS, "rts.ai.forecast", "rts.ai.think", "rts.ai.update")

News = list[tuple[str, Payload]]
"""Events that wait for the thinks to end, so that a listener may save, load or change plans."""


class Events:
    """One faction's line to the hooks and, through the news, to the listeners."""

    def __init__(self, news: News, hooks: Hooks, view: View, plan: str) -> None:
        self._news, self._hooks, self._view, self._plan = news, hooks, view, plan

    def tell(self, event: str, **details: Any) -> None:
        view = self._view
        self._news.append((event, {"faction": view.faction.id, "at": view.now, **details}))

    def ask(self, hook: HookName, **details: Any) -> Payload | None:
        """The payload as the hooks leave it, or None if one of them cancels."""
        payload = {"faction": self._view.faction.id, "plan": self._plan, **details}
        answer = self._hooks.ask(hook, payload, self._view.story)
        if answer is None:
            self.tell("rts.ai.veto", hook=hook, payload=payload)
        return answer
