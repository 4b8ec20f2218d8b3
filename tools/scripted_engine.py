"""An engine that sends the bridge a script's messages, for the fuzzer and the property tests.

A script has `messages`, and for each question the `answers` that are given in turn. The last one is
given from then on, so the opponent is free to ask in any order and as often as it likes.
"""

import json
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from rtsai.hosts.bridge import Bridge

SCRIPT = Path(__file__).parents[1] / "tests" / "hosts" / "bridge" / "every_field.yaml"
LAST_SAVE = "the last save"
"""As the `save` of a message, it stands for what the bridge last gave."""


def play_script(script: Any, opening: Callable[[Any], Any] | None = None) -> list[Any]:
    """Every line of the bridge's. An answer that is refused or missing is followed by `abort`.

    `opening` takes what answers questions, and returns the `tell` of another kind of bridge.
    """
    replies, asked, save = [], Counter[str](), None

    def answer(line: str) -> str:
        replies.append(reply := json.loads(line))
        try:
            question = reply["question"]
            values = script["answers"][question]
            value = values[min(asked[question], len(values) - 1)]
        except (LookupError, TypeError):
            return json.dumps({"kind": "abort"})
        asked[question] += 1
        return json.dumps({"kind": "answer", "value": _for_each_point(value, reply)})

    tell = opening(answer) if opening else Bridge(answer).tell
    messages = script.get("messages") if isinstance(script, dict) else None
    for message in messages if isinstance(messages, list) else ():
        fields = message if isinstance(message, dict) else {}
        line = fields | {"save": save} if fields.get("save") == LAST_SAVE else message
        replies.append(json.loads(tell(json.dumps(line))))
        if fields.get("kind") == "save":
            save = replies[-1].get("value")
    return replies


def _for_each_point(value: Any, question: dict[str, Any]) -> Any:
    return (
        value * len(question["points"]) if "points" in question and type(value) is list else value
    )
