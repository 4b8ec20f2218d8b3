import json
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from rtsai.hosts.bridge import Bridge
from rtsai.hosts.bridge.engine_side import EngineSide


@pytest.fixture(scope="session")
def fits():
    """Raise unless a message fits that part of the published schema."""
    schema = json.loads((Path(__file__).parents[3] / "docs/bridge.schema.json").read_bytes())

    def fits(name, message):
        Draft202012Validator({"$ref": f"#/$defs/{name}", "$defs": schema["$defs"]}).validate(
            message
        )

    return fits


@pytest.fixture
def bridged():
    """Play a host through a bridge in this process."""

    def bridged(game, hooks=(), own_nodes=(), **hello):
        side = EngineSide(game, Bridge(lambda line: side.answer(line)).tell)
        side.hooks, side.nodes = dict(hooks), dict(own_nodes)
        side.hello(**hello)
        return side

    return bridged
