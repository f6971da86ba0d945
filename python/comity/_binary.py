"""Finds the `comity` binary, whether or not the environment is activated."""

import os
import shutil
import sys
from importlib import metadata

from ._errors import StartError


def find_binary() -> str:
    found = os.environ.get("COMITY") or _installed_with_package() or shutil.which("comity")
    if not found:
        raise StartError("the `comity` binary is not installed: install the wheel, or set COMITY to its path")
    return found


def _installed_with_package() -> str | None:
    """The installer's own record covers venvs, conda and `--user` alike."""
    name = "comity.exe" if sys.platform == "win32" else "comity"
    try:
        files = metadata.files("comity") or []
    except metadata.PackageNotFoundError:
        return None
    # A wheel that carries libraries keeps the binary in this folder. Its launcher script fails under `--user`.
    files.sort(key=lambda file: "comity.scripts" not in file.parts)
    paths = (os.path.abspath(file.locate()) for file in files if file.name == name)
    return next(filter(os.path.isfile, paths), None)
