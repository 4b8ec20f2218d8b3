"""Record the installed 0 A.D.'s rules, against which plans are checked when no match runs.

Run it with the oldest version that the host plays, and then with `--add` for each later one.
"""

import json
import sys
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from rtsai.core.files import write_whole
from rtsai.hosts import zeroad
from rtsai.hosts.game import Seat, Setup
from rtsai.hosts.zeroad.link import Link
from rtsai.hosts.zeroad.names import type_name
from rtsai.hosts.zeroad.settings import CIVILISATIONS, MOST_SEATS, match_settings


def civilisations() -> Iterator[dict[str, Any]]:
    for first in range(0, len(CIVILISATIONS), MOST_SEATS):
        codes = CIVILISATIONS[first : first + MOST_SEATS]
        seats = tuple(Seat(code, team, race=code) for team, code in enumerate(codes))
        link = Link(match_settings(Setup(seats)))
        with closing(link.process):
            yield from (link.run("rules.js", number + 1) for number in range(len(seats)))


def main() -> None:
    path = Path(zeroad.__file__).with_name("rules.json")
    older = json.loads(path.read_bytes()) if "--add" in sys.argv else {"types": [], "starts": {}}
    merged = {type_name(facts["template"]): facts for facts in older["types"]}
    starts, items = older["starts"], []
    for rules in civilisations():
        items = rules["items"]
        starts.setdefault(rules["code"], list(map(type_name, rules["starts"])))
        for facts in rules["types"]:
            first = merged.setdefault(type_name(facts["template"]), facts)
            if "makes" in facts:
                first["makes"] = [*first.get("makes", ()), *facts["makes"]]
    kept = {facts["template"] for facts in merged.values()}
    for facts in merged.values():
        if "makes" in facts:
            facts["makes"] = [made for made in dict.fromkeys(facts["makes"]) if made in kept]
    types = ",\n".join(map(json.dumps, merged.values()))
    head = f'"items": {json.dumps(items)},\n"starts": {json.dumps(starts)}'
    text = f'{{{head},\n"types": [\n{types}\n]}}\n'
    write_whole(path, text)


if __name__ == "__main__":
    main()
