#!python
"""The wheel's `hibana`: becomes the built command, without the cost of importing the package."""

import os
import sys
from importlib.machinery import PathFinder

package = PathFinder.find_spec("hibana")
if package is None or package.origin is None:
    sys.exit("hibana: error: the package is missing from this Python; install it again")
os.environ.setdefault("HIBANA_PYTHON", sys.executable)
os.execv(package.origin.removesuffix("__init__.py") + "bin/hibana", sys.argv)
