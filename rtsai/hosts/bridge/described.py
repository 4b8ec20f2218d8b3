"""A bridge game as a file describes it, so that plans can be checked while it is not running."""

from functools import lru_cache
from pathlib import Path
from typing import Any, NoReturn, cast

from rtsai.core.errors import HostError
from rtsai.core.files import write_whole
from rtsai.core.located import DocumentError, Located, SourceLocation
from rtsai.core.reader import read
from rtsai.core.settings import fields_of, plain
from rtsai.core.yamlfiles import read_yaml
from rtsai.hosts.bridge.messages import GameDescription, Hello
from rtsai.hosts.bridge.wire import encode
from rtsai.hosts.game import Engine, Setup
from rtsai.skirmish.host.catalogue import EntityType

_KEYS = [field.key for field in fields_of(GameDescription)]
_ABOUT_A_MATCH = ["kind", *(field.key for field in fields_of(Hello) if field.key not in _KEYS)]


def read_description(path: Path) -> GameDescription:
    """From what `write_description` wrote, a whole `hello`, or a catalogue alone."""
    try:
        status = path.stat()
    except OSError:
        return _read(path)  # Which says why it cannot.
    return _read_once(path, status.st_ino, status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=4)
def _read_once(path: Path, *_version: int) -> GameDescription:
    """A command asks about its host for each plan, and a large catalogue takes a second to read."""
    return _read(path)


def _read(path: Path) -> GameDescription:
    documents = read_yaml(path)
    if len(documents) != 1 or not isinstance(documents[0].value, dict):
        raise DocumentError.at(SourceLocation(str(path)), "must hold one mapping, with a catalogue")
    [document] = documents
    if document.get("types") and not document.get("catalogue"):
        document = Located({"catalogue": document}, document.place)
    for key in _ABOUT_A_MATCH:
        document = document.without(key)
    return read(GameDescription, document)


def write_description(game: GameDescription, path: Path) -> None:
    """As JSON with a line for each type, which leaves out the values that are defaults."""
    data = {key: value for key, value in plain(game).items() if key in _KEYS}
    data["catalogue"]["types"] = []
    fields = fields_of(cast(Any, EntityType))
    types = [
        {f.key: plain(value) for f in fields if (value := getattr(kind, f.name)) != f.default}
        for kind in game.catalogue.types
    ]
    rows = ",\n".join(map(encode, types))
    write_whole(path, encode(data).replace('"types":[]', f'"types":[\n{rows}\n]', 1) + "\n")


def engine_described_in(path: Path) -> Engine:
    catalogue = read_description(path).catalogue

    def start(_: Setup) -> NoReturn:
        raise HostError(f"{path} only describes a game; to play, the game starts `rtsai serve`")

    return Engine(
        name=str(path),
        start=start,
        catalogue=lambda _rules: catalogue,
        sources=lambda: [path],
        races=tuple(race.id for race in catalogue.races),
    )
