"""Starts the `rtsai` command, whose packages a shipped game may have left out."""

import sys
from importlib.util import find_spec

COMMAND_PACKAGES = ("typer", "rich", "jinja2")


def main() -> None:
    if missing := " ".join(name for name in COMMAND_PACKAGES if not find_spec(name)):
        sys.exit(
            f"the rtsai command needs packages that are not installed: pip install {missing}\n"
            "The bridge runs without them: python -m rtsai.hosts.bridge"
        )
    from rtsai import cli

    cli.main()


if __name__ == "__main__":
    main()
