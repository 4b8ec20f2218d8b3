"""Tells PyInstaller of the files that rtsai reads, which no import leads it to."""

from pathlib import Path

import rtsai
from rtsai.core.files import shipped, stock_trees

DATA = (".yaml", ".json", ".js", ".css", ".jinja")

datas = [
    (str(file), str(package / file.parent.relative_to(folder)))
    for folder, package in (
        (Path(rtsai.__file__).parent, Path("rtsai")),
        (shipped(), Path("rtsai/plans")),
        (stock_trees(), Path("rtsai/trees")),
    )
    for file in sorted(folder.rglob("*"))
    # The plans and the trees are packages that are found only by their names.
    if file.suffix in DATA or file in (shipped("__init__.py"), stock_trees() / "__init__.py")
]
