"""Record the installed 0 A.D.'s rules, against which plans are checked when no match runs."""

import json
from contextlib import closing
from pathlib import Path

from rtsai.core.files import write_whole
from rtsai.hosts import zeroad
from rtsai.hosts.game import Seat, Setup
from rtsai.hosts.zeroad.link import Link
from rtsai.hosts.zeroad.settings import match_settings


def main() -> None:
    link = Link(match_settings(Setup((Seat("p1", 1), Seat("p2", 2)))))
    with closing(link.process):
        rules = link.run("rules.js", 1)
    types = ",\n".join(json.dumps(facts) for facts in rules["types"])
    text = f'{{"items": {json.dumps(rules["items"])}, "types": [\n{types}\n]}}\n'
    write_whole(Path(zeroad.__file__).with_name("rules.json"), text)


if __name__ == "__main__":
    main()
