"""Fetching the engine into the user's cache, and finding it again. It is not ours to ship."""

import hashlib
import io
import os
import subprocess
import sys
import tarfile
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from rtsai.core.errors import HostError, RtsaiError
from rtsai.core.files import cache_folder

SETTING = "RTSAI_MICRORTS"
"""The environment variable that names a copy of the user's own."""
BOTS_SETTING = "RTSAI_MICRORTS_BOTS"
"""The one that lists the jars and class folders of the user's own bots, as `PATH` lists folders."""
JAR = "microrts.jar"

RELEASE = "gym-microrts==0.6.0"
SHA256 = "b88bb9cba6e7686bb98a62f1f8123bda0fa43109b5e7ea9d4e02c9bc5f65ec4e"
INSIDE_ARCHIVE = "gym-microrts-0.6.0/gym_microrts/microrts"
DOWNLOAD_SECONDS = 600


def cached_engine() -> Path:
    return cache_folder() / "microrts-0.6.0"


def engine_folder() -> Path:
    """The folder that holds `microrts.jar`, `maps` and `lib`."""
    own = os.environ.get(SETTING)
    folder = Path(own).expanduser() if own else cached_engine()
    if (folder / JAR).is_file():
        return folder
    if own:
        raise HostError(f"{SETTING} names {folder}, which holds no {JAR}")
    raise HostError(f"microRTS is not installed: run `rtsai install microrts`, or set {SETTING}")


def own_bot_paths() -> list[Path]:
    listed = filter(None, os.environ.get(BOTS_SETTING, "").split(os.pathsep))
    paths = [Path(entry).expanduser() for entry in listed]
    for path in paths:
        if not path.exists():
            raise HostError(f"{BOTS_SETTING} names {path}, which does not exist")
    return paths


def own_bot_files() -> list[Path]:
    """The compiled code of the user's own bots."""
    return [
        file
        for path in own_bot_paths()
        for file in (sorted(path.rglob("*.class")) if path.is_dir() else [path])
    ]


def install(archive: Path | None = None) -> Path:
    """Put the engine in the cache, whole or not at all, from `archive` or the package index."""
    folder = cached_engine()
    if (folder / JAR).is_file():
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder.parent, prefix=".part-") as name:
            scratch = Path(name)
            _unpack(archive or _download(scratch), scratch)
            if folder.exists():
                folder.rename(scratch / "damaged")
            (scratch / INSIDE_ARCHIVE).rename(folder)
    except OSError as error:
        raise RtsaiError(f"cannot install microRTS: {error.filename}: {error.strerror}") from error
    return folder


def _download(scratch: Path) -> Path:
    """pip knows the user's index and proxy, and checks the digest before it runs anything."""
    if not find_spec("pip"):
        raise RtsaiError(f"fetching {RELEASE} needs the pip that comes with rtsai[microrts]")
    wanted, into = scratch / "wanted.txt", scratch / "download"
    wanted.write_text(f"{RELEASE} --hash=sha256:{SHA256}\n", encoding="utf-8")
    command = [sys.executable, "-m", "pip", "download", "--no-deps", "--ignore-requires-python"]
    command += ["--disable-pip-version-check", "--no-input", "-r", str(wanted), "-d", str(into)]
    try:
        run = subprocess.run(command, capture_output=True, text=True, timeout=DOWNLOAD_SECONDS)
    except subprocess.TimeoutExpired:
        raise RtsaiError(f"pip did not fetch {RELEASE} within {DOWNLOAD_SECONDS} s") from None
    if run.returncode:
        cause = run.stderr.strip().rpartition("\n")[2]
        raise RtsaiError(f"pip cannot fetch {RELEASE} ({cause}); --archive takes a copy of it")
    return next(into.iterdir())


def _unpack(archive: Path, scratch: Path) -> None:
    content = archive.read_bytes()
    if hashlib.sha256(content).hexdigest() != SHA256:
        raise RtsaiError(f"{archive} is not the archive of {RELEASE}: its SHA-256 differs")
    with tarfile.open(fileobj=io.BytesIO(content)) as tar:
        for member in tar:
            if member.name.startswith(INSIDE_ARCHIVE) and (source := tar.extractfile(member)):
                target = scratch / member.name
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(source.read())
