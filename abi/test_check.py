"""Changes a tiny package in each way that matters, and runs the check on it."""

import subprocess
import sys
from pathlib import Path

import pytest

HEADER = """#include <stddef.h>
#define GPUMEM_ERROR 2
typedef int gpumem_status;
typedef struct gpumem_info { size_t struct_size; int first; int second; char last; } gpumem_info;
typedef struct gpumem_fixed { long only; } gpumem_fixed;
gpumem_status gpumem_call(size_t bytes, int (*visit)(void *user, long count));
"""


class Package:
    def __init__(self, prefix):
        self.prefix, self.list = prefix, prefix / "abi.txt"
        for folder in ("include", "lib"):
            (prefix / folder).mkdir()
        self.list.touch()
        self.edit_header("", "")
        self.build("libgpumem.so", "gpumem_call")
        self.build("libgpumem_magma.so", "magma_malloc")

    def edit_header(self, old, new):
        assert old in HEADER
        (self.prefix / "include/gpumem.h").write_text(HEADER.replace(old, new))

    def build(self, library, function):
        command = ["cc", "-shared", "-xc", "-", "-o", self.prefix / "lib" / library]
        subprocess.run(command, input=f"void {function}(void) {{}}", text=True, check=True)

    def check(self, *options):
        script = Path(__file__).with_name("check.py")
        command = [sys.executable, script, self.prefix, "--list", self.list, *options]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    def assert_broken(self, message):
        before = self.list.read_text()
        for result in (self.check(), self.check("--record")):
            assert result.returncode == 1 and message in result.stderr
        assert self.list.read_text() == before


@pytest.fixture
def package(tmp_path):
    recorded = Package(tmp_path)
    assert recorded.check("--record").returncode == 0
    return recorded


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("#define GPUMEM_ERROR 2", "", "removed: constant GPUMEM_ERROR"),
        ("ERROR 2", "ERROR 3", "changed: constant GPUMEM_ERROR"),
        ("typedef int", "typedef long", "changed: type gpumem_status"),
        ("gpumem_call", "gpumem_other", "removed: function gpumem_call"),
        ("size_t bytes", "int bytes", "changed: function gpumem_call"),
        ("long count", "int count", "changed: function gpumem_call"),
        ("int first; int second;", "int second; int first;", "changed: field gpumem_info.first"),
        ("int first", "float first", "changed: field gpumem_info.first"),
        ("char last;", "char last; int more;", "inserted: field gpumem_info.more"),
        ("long only;", "long only; long more;", "changed: struct gpumem_fixed"),
    ],
)
def test_a_break_fails_and_cannot_be_recorded(package, old, new, message):
    package.edit_header(old, new)
    package.assert_broken(message)


def test_a_function_that_is_declared_but_no_longer_exported_fails(package):
    package.build("libgpumem.so", "gpumem_internal_call")
    package.assert_broken("removed: symbol gpumem_call")


@pytest.mark.parametrize(
    ("old", "new"),
    [("char last;", "char last; long more;"), ("typedef int", "void gpumem_more(void);\ntypedef int")],
)
def test_an_addition_fails_until_it_is_recorded(package, old, new):
    package.edit_header(old, new)
    result = package.check()
    assert result.returncode == 1 and "new: " in result.stderr
    assert package.check("--record").returncode == 0
    assert package.check().returncode == 0


def test_a_parameter_may_be_renamed(package):
    package.edit_header("size_t bytes, int (*visit)(void *user", "size_t size, int (*each)(void *data")
    assert package.check().returncode == 0
