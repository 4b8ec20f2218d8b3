"""`rtsai freeze`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from rtsai.cli import options
from rtsai.cli.output import AsJson, answer, say
from rtsai.core.errors import RtsaiError
from rtsai.lab.extras import require_extra
from rtsai.lab.freezing import C_SOURCES, CONTENTS, LICENCES, LOADER, MODULE, PROGRAM, build_into
from rtsai.lab.outputs import FROZEN_BRIDGE, FROZEN_MODULE
from rtsai.lab.overwriting import Output, check_outputs


def freeze(
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="It is made if need be.")
    ],
    wasm: Annotated[
        bool, typer.Option("--wasm", help="Build a WebAssembly module, for any platform, instead.")
    ] = False,
    c: Annotated[
        bool, typer.Option("--c", help="Build that module, and from it the sources of a C library.")
    ] = False,
    target_arch: Annotated[
        str | None, typer.Option(metavar="ARCH", help="On macOS: x86_64, arm64 or universal2.")
    ] = None,
    codesign_identity: Annotated[
        str | None, typer.Option(metavar="NAME", help="On macOS, who signs the program.")
    ] = None,
    osx_entitlements_file: Annotated[
        Path | None, typer.Option(metavar="FILE", help="On macOS, the entitlements to sign with.")
    ] = None,
    force: options.Force = False,
    as_json: AsJson = False,
) -> None:
    """Build the bridge so that it needs no Python: by default, as a program for this system."""
    for_macos: dict[str, object] = {
        "--target-arch": target_arch,
        "--codesign-identity": codesign_identity,
        "--osx-entitlements-file": osx_entitlements_file and osx_entitlements_file.resolve(),
    }
    if not (wasm or c):
        written, advice = _program(output, for_macos, force)
    elif given := [flag for flag, value in for_macos.items() if value]:
        raise RtsaiError(f"{given[0]} is for the program; a module is the same for every platform")
    else:
        written, advice = _module(output, c, force)
    if as_json:
        answer({key: str(path) for key, path in written.items()})
    else:
        say(f"wrote {' and '.join(map(str, written.values()))}; {advice}")


def _program(folder: Path, flags: dict[str, object], force: bool) -> tuple[dict[str, Path], str]:
    from rtsai.lab.freezing.program import build_program

    check_outputs([Output("--output", folder, FROZEN_BRIDGE, [PROGRAM, CONTENTS])], (), force)
    require_extra("freeze", "PyInstaller", "rtsai freeze")
    build_into(folder, partial(build_program, flags))
    return {"program": folder / PROGRAM}, f"ship it with the folder {CONTENTS} beside it"


def _module(folder: Path, with_c: bool, force: bool) -> tuple[dict[str, Path], str]:
    from rtsai.lab.freezing.library import write_sources
    from rtsai.lab.freezing.module import build_module, require_all

    # Sources that were left from an earlier module would not play as the new one does.
    with_c = with_c or FROZEN_MODULE.describes(folder / C_SOURCES)
    names = [MODULE, LOADER, LICENCES, *[C_SOURCES] * with_c]
    check_outputs([Output("--output", folder, FROZEN_MODULE, names)], (), force)
    require_all(with_c)
    build_into(folder, build_module, *[write_sources] * with_c)
    written = {"module": folder / MODULE} | ({"sources": folder / C_SOURCES} if with_c else {})
    return written, f"ship {LICENCES} with your game"
