"""The programs that `.ci/run` installs for the tests."""

import os
import shutil

import pytest


def needed(*names):
    """The path of a program that goes by one of `names`. Without it a test skips, except in CI."""
    path = next(filter(None, map(shutil.which, names)), None)
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {names[0]}")
    return path
