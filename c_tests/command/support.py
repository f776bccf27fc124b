"""What the command's tests share. CMakeLists.txt sets the variables."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

COMMAND = Path(os.environ["COMMAND"]).resolve()
PRELOAD = Path(os.environ["PRELOAD"]).resolve()
PATIENCE_SECONDS = 60


def gpumem(*arguments: str, command: Path = COMMAND, **variables: str) -> "subprocess.CompletedProcess[str]":
    return subprocess.run(
        [str(command), *arguments],
        env={**os.environ, **variables},
        capture_output=True,
        text=True,
        timeout=PATIENCE_SECONDS,
        check=False,
    )


class CommandTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)

    def copy_prefix(self, name: str) -> Path:
        """Copies the command and its libraries to a new prefix, and returns the command."""
        command = self.folder / name / "bin" / COMMAND.name
        command.parent.mkdir(parents=True)
        shutil.copy(COMMAND, command)
        libraries = command.parent / os.path.relpath(PRELOAD.parent, COMMAND.parent)
        libraries.mkdir(parents=True, exist_ok=True)
        for library in PRELOAD.parent.glob("libgpumem*.so*"):
            shutil.copy(library, libraries)
        return command
