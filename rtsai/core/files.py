"""Where our own files go, and writing one so that it appears whole or not at all."""

import os
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path

from rtsai.core.errors import RtsaiError


def cache_folder() -> Path:
    """The user's cache for this library. It may not exist yet."""
    cache = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA")
    return Path(cache or Path.home() / ".cache") / "rtsai"


def shipped(*parts: str) -> Path:
    """A file or a folder among the documents that come with this library."""
    return Path(str(files("rtsai.plans")), *parts)


def stock_trees() -> Path:
    """The folder of the stock subtrees. Its package imports the brains, so it is not imported."""
    package = find_spec("rtsai.trees")
    assert package and package.submodule_search_locations
    return Path(package.submodule_search_locations[0])


def write_whole(path: Path, content: str | bytes) -> None:
    """Replace `path` with `content`, text as UTF-8. A failure leaves the old file as it was."""
    target = path.resolve()
    draft = target.parent / f".{target.name}.{os.getpid()}.part"
    try:
        try:
            draft.write_bytes(content.encode() if isinstance(content, str) else content)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise RtsaiError(f"{path}: cannot write it: {error.strerror}") from error
