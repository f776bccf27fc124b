"""Describes the ABI of an installed package, as a value for each name such as "function gpumem_free"."""

import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

Surface = dict[str, str]

# These change with every release.
NOT_ABI = {"GPUMEM_VERSION_MINOR", "GPUMEM_VERSION_PATCH"}


def output_of(*command: str | Path, given: str = "") -> str:
    return subprocess.run(command, input=given, stdout=subprocess.PIPE, text=True, check=True).stdout


def own_text(header: Path) -> str:
    """The preprocessed header with its macros' definitions, and nothing from the headers that it includes."""
    pieces = re.split(r'^# \d+ "(.*)".*$', output_of("cc", "-E", "-dD", header), flags=re.MULTILINE)
    return "".join(text for file, text in zip(pieces[1::2], pieces[2::2], strict=True) if file == str(header))


def name_and_type(declaration: str) -> tuple[str, str]:
    """Splits "int f(char *text)" into "f" and "int (char *)". A parameter's name is no part of the ABI."""
    name = re.search(r"\w+(?=\((?!\*)|[)\[]|$)", declaration)
    if not name:
        raise ValueError(f"cannot read the declaration '{declaration}'")
    rest = declaration[: name.start()] + declaration[name.end() :]
    return name[0], re.sub(r"(?:(?<=\*)|(?<=\w) )\w+(?=[,)])", "", rest).strip()


def layouts(header: Path, structs: dict[str, str]) -> Iterator[tuple[str, str]]:
    """Sizes and offsets come from a program that prints them, so they are the compiler's own."""
    statements = []
    for struct, body in structs.items():
        statements.append(f'printf("struct {struct}: %zu\\n", sizeof({struct}));')
        for field, field_type in (name_and_type(text.strip()) for text in body.split(";")[:-1]):
            line = f"field {struct}.{field}: at %zu, {field_type}"
            statements.append(f'printf("{line}\\n", offsetof({struct}, {field}));')
    source = f"#include <stddef.h>\n#include <stdio.h>\nint main(void) {{ {' '.join(statements)} }}"
    with tempfile.TemporaryDirectory() as folder:
        probe = Path(folder, "probe")
        output_of("cc", "-include", header, "-xc", "-", "-o", probe, given=source)
        yield from parse(output_of(probe)).items()


def declarations(header: Path) -> Iterator[tuple[str, str]]:
    text = own_text(header)
    for name, value in re.findall(r"^#define (GPUMEM_\w+) *(\S.*)$", text, flags=re.MULTILINE):
        if name not in NOT_ABI:
            yield f"constant {name}", value.strip()
    text = " ".join(re.sub(r"^#.*", "", text, flags=re.MULTILINE).split())
    # Inline functions are compiled into the client.
    text = re.sub(r"static inline[^{]*\{[^}]*\}", "", text)
    structs = {}
    for declaration in map(str.strip, re.findall(r"((?:[^;{]|\{[^}]*\})+);", text)):
        if struct := re.fullmatch(r"typedef struct \w+ \{(.*)\} (\w+)", declaration):
            structs[struct[2]] = struct[1]
        else:
            name, declared_type = name_and_type(declaration.removeprefix("typedef "))
            yield f"{'type' if declaration.startswith('typedef ') else 'function'} {name}", declared_type
    yield from layouts(header, structs)


def exports(library: Path) -> Iterator[tuple[str, str]]:
    for symbol in output_of("nm", "--dynamic", "--defined-only", "--format=just-symbols", library).split():
        if not symbol.startswith("gpumem_internal_"):
            yield f"symbol {symbol}", library.name
    for soname in re.findall(r"soname: \[(.*)\]", output_of("readelf", "--dynamic", library)):
        yield f"soname {library.name}", soname


def describe(prefix: Path) -> Surface:
    """The preload is left out, since what it exports is for the CUDA driver to say."""
    libraries = (prefix / "lib" / name for name in ("libgpumem.so", "libgpumem_magma.so"))
    exported = [entry for library in libraries for entry in exports(library)]
    return dict([*declarations(prefix / "include/gpumem.h"), *exported])


def parse(text: str) -> Surface:
    return dict(line.split(": ", 1) for line in text.splitlines() if line and not line.startswith("#"))
