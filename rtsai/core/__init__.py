"""What the four brains share: documents, trees, conditions, dice, events and saves."""

import io
import sys
from contextlib import redirect_stdout

# Importing py_trees reads `sys.stdout.encoding`, which a windowed or embedded Python lacks.
with redirect_stdout(sys.stdout if getattr(sys.stdout, "encoding", None) else io.StringIO()):
    import py_trees  # noqa: F401
