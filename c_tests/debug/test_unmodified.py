"""Bugs in a program that knows nothing of libgpumem, under `gpumem run`."""

import os

import planted
from support import DebugTest


class UnderTheCommand(planted.Planted, DebugTest):
    command = (os.environ["COMMAND"], "run", "--quiet", os.environ["UNMODIFIED"])
    families = ("plain", "managed", "pinned")
    forwards_foreign = True
