import ast
import runpy

import ontokit


def test_type_checkers_see_every_public_name(root):
    tree = ast.parse((root / "ontokit" / "__init__.py").read_text("utf-8"))
    typed = {
        alias.name: node.module
        for node in ast.walk(tree)
        if isinstance(node, ast.ImportFrom) and node.module.startswith("ontokit.")
        for alias in node.names
    }
    assert typed == ontokit._HOMES
    assert all(getattr(ontokit, name) for name in typed)


def test_the_example_script_runs_silently(root, capfd):
    runpy.run_path(str(root / "examples" / "grow_a_graph.py"))
    printed = capfd.readouterr()
    assert "bass saxophone is a kind of saxophone" in printed.out
    assert printed.out.endswith("Checks passed\n")
    assert printed.err == ""


def test_a_star_imports_the_public_names():
    names = {}
    exec("from ontokit import *", names)
    assert names.keys() - {"__builtins__"} == ontokit._HOMES.keys()


def test_one_name_or_a_list_stands_for_a_tuple():
    assert ontokit.LlmSettings(models="small").models == ("small",)
    settings = ontokit.EnrichmentSettings(sources="wordnet", synonyms=["wordnet"], augment="case")
    assert (settings.sources, settings.synonyms, settings.augment) == (("wordnet",), ("wordnet",), ("case",))
