"""The manual's commands and Python examples run. What cannot run anywhere is fenced as `text`."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from ontokit.cli.learn import command as learn

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(sh|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def text_of(page):
    return page.read_text("utf-8")


@pytest.mark.parametrize("page", [p for p in PAGES if BLOCK.search(text_of(p))], ids=lambda page: page.name)
def test_a_page_runs_from_top_to_bottom(page, cli, tmp_path, monkeypatch):
    for folder in ("examples", "ontologies", "shapes"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    variables = {}
    for language, code in BLOCK.findall(text_of(page)):
        if language == "python":
            exec(compile(code, page, "exec"), variables)
            continue
        for line in code.replace("\\\n", " ").splitlines():
            program, *words = shlex.split(line, comments=True) or [""]
            if Path(program).name == "ontokit":
                # `make demo` covers the default effort, which takes a minute.
                quick = ["--effort", "fast"] if words[0] == "learn" and "--effort" not in words else []
                result = cli(*words, *quick)
                assert result.exit_code == 0, f"{line}\n{result.output}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!\w+:)([^)#]+)", BLOCK.sub("", text_of(page)))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_option_of_learn_is_documented():
    manual = "".join(map(text_of, PAGES))
    flags = [option.opts for option in learn.params if option.param_type_name == "option"]
    assert [names for names in flags if not any(name in manual for name in names)] == []
