"""A plan that a search has made, and the words that say why it is so."""

from collections.abc import Mapping, Sequence
from typing import Any

from attrs import Factory, frozen

from rtsai.lab.documents.yamltext import block, comment
from rtsai.skirmish.plan.fields import Plan
from rtsai.skirmish.plan.library import plan_from


@frozen
class Sheet:
    """It extends `auto`."""

    id: str
    heading: str
    fields: Mapping[str, Any] = Factory(dict)

    @property
    def _document(self) -> dict[str, Any]:
        name = self.id[:1].upper() + self.id[1:]
        return {"id": self.id, "name": name, "extends": "auto", **self.fields}

    @property
    def plan(self) -> Plan:
        return plan_from(self._document)

    def text(self, *notes: str) -> str:
        """As YAML. The `notes` are added to the heading."""
        heading = [line for text in (self.heading, *notes) for line in comment(text)]
        return "".join(f"{line}\n" for line in (*heading, *block(self._document)))


def listing(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
