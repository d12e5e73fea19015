"""Imports point one way."""

import ast
import subprocess
import sys

STAGES = {"enrichment", "learning", "text", "validation", "review", "evaluation"}
LAYERS = [
    {"errors", "files", "cache", "progress", "arrays", "cores", "settings"},
    {"ontology"},
    {"formats", "models"},
    STAGES,
    {"iris"},
    {"pipeline"},
    {"cli"},
    {"__main__"},
]
LEVELS = {part: level for level, parts in enumerate(LAYERS) for part in parts}


def imported_parts(file, package):
    for node in ast.walk(ast.parse(file.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            origin = package[: len(package) - node.level + 1] if node.level else ()
            names = [".".join(filter(None, [*origin, node.module, alias.name])) for alias in node.names]
        else:
            continue
        yield from (name.split(".")[1] for name in names if name.startswith("ontokit."))


def test_each_part_imports_only_from_the_layers_below(root):
    wrong = set()
    for file in (root / "ontokit").rglob("*.py"):
        path = file.relative_to(root)
        part = path.parts[1].removesuffix(".py")
        if part == "__init__":
            continue
        for other in set(imported_parts(file, path.parts[:-1])) & LEVELS.keys() - {part}:
            if LEVELS[other] >= max(LEVELS[part], 1):
                wrong.add(f"{path} imports {other}")
    assert not wrong


def test_help_loads_no_heavy_library(root):
    script = """
import sys
from ontokit.cli import commands
for words in (["--help"], ["learn", "--help"]):
    commands(words, standalone_mode=False)
print(sorted({"rdflib", "numpy", "torch", "requests", "openai"} & set(sys.modules)))
"""
    run = subprocess.run([sys.executable, "-c", script], cwd=root, capture_output=True, text=True, check=True)
    assert "--extend" in run.stdout
    assert run.stdout.splitlines()[-1] == "[]"
