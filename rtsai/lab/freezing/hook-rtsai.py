"""Tells PyInstaller of the files that rtsai reads, which no import leads it to."""

from pathlib import Path

import rtsai
from rtsai.core.files import shipped

DATA = (".yaml", ".json", ".js", ".css", ".jinja")

datas = [
    (str(file), str(package / file.parent.relative_to(folder)))
    for folder, package in (
        (Path(rtsai.__file__).parent, Path("rtsai")),
        (shipped(), Path("rtsai/plans")),
    )
    for file in sorted(folder.rglob("*"))
    # The plans are a package that is imported only by its name.
    if file.suffix in DATA or file == shipped("__init__.py")
]
