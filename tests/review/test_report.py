"""The report, in a real browser."""

import os
import random
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from rdflib import RDFS, SKOS, Graph, Literal

from ontokit.ontology.citations import cited_triples
from ontokit.ontology.records import Citation, Finding, HeldOut, Status, Validation
from ontokit.ontology.vocabulary import OK
from ontokit.review import apply_decisions, read_decisions, rejected_links, write_report, write_suggestions

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
SUB = RDFS.subClassOf


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs Chromium")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture
def show(browser, run, tmp_path):
    """Opens the run's report. Any script error, and any request but the one for the file, fails the test."""
    context = browser.new_context(viewport={"width": 1400, "height": 800})
    page, path, faults = context.new_page(), tmp_path / "report.html", []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda request: request.url == path.as_uri() or faults.append(request.url))

    def show(validation=None, **options):
        write_report(path, run.graph, run.suggestions, validation or Validation(consistent=True), **options)
        page.goto(path.as_uri())
        return page

    yield show
    context.close()
    assert faults == []


def downloaded(page, tmp_path):
    with page.expect_download() as download:
        page.keyboard.press("d")
    download.value.save_as(tmp_path / "decisions.tsv")
    return tmp_path / "decisions.tsv"


def verdicts(path):
    rows = ((d.suggestion, d.accepted) for d in read_decisions(path))
    return {(s.subject_label, s.object_label): accepted for s, accepted in rows}


def tree(page):
    return page.locator("#tree .name")


def test_the_loop_from_keyboard_to_ontology(run, show, tmp_path):
    page = show()
    expect(page.locator("#queue strong")).to_have_text(
        ["bat", "bird", "whale", "Hedwig", "bird", "robin", "owl"]
    )
    # Move bat to its second candidate; reject; skip; slip and undo; accept; skip two; place the owl.
    page.keyboard.type("2irjruajja")
    page.keyboard.type("kakc")  # accept robin, then think better of it
    expect(page.locator("#progress")).to_have_text("3 accepted · 2 rejected · 3 left")
    page.reload()
    table = downloaded(page, tmp_path)
    assert verdicts(table) == {
        ("owl", "bird"): True,
        ("bat", "mammal"): True,
        ("bat", "bird"): False,
        ("bird", "plant"): False,
        ("Hedwig", "owl"): True,
    }
    apply_decisions(run.graph, read_decisions(table))
    assert list(run.graph.objects(run.ex.bat, SUB)) == [run.ex.mammal]
    assert run.link("bat", SUB, "bird") in rejected_links(run.graph)


def test_typing_a_search_decides_nothing_and_bulk_accept_keeps_to_the_filter(show, tmp_path):
    page = show()
    page.keyboard.type("/BIRD\n")
    page.fill("#least", "0.8")
    expect(page.locator("#progress")).to_have_text("0 accepted · 0 rejected · 7 left")
    expect(page.locator("#accept-shown")).to_be_disabled()  # one threshold, two tasks
    page.select_option("#task", label="is a kind of")
    page.press("#task", "r")
    page.click("#accept-shown")
    page.reload()
    assert verdicts(downloaded(page, tmp_path)) == {("robin", "bird"): True}
    page.click("#undo")
    expect(page.locator("#progress")).to_have_text("0 accepted · 0 rejected · 7 left")


def test_a_suggestion_comes_with_what_is_needed_to_judge_it(run, show):
    cited = Citation("Diary", "The robin is back.")
    run.graph += cited_triples([(run.ex.robin, OK.citedSentence, Literal(cited.sentence))], cited)
    run.graph.add((run.ex.robin, SKOS.definition, Literal("A small songbird.")))
    page = show()
    page.click("#queue .row:has-text('robin')")
    detail = page.locator("#detail")
    expect(detail.locator("h2")).to_have_text("robin is a kind of bird")
    for text in ("0.97", "2 of 3 neighbours agree", "A small songbird.", "animal › bird"):
        expect(detail).to_contain_text(text)
    expect(detail.locator(".candidate .name")).to_have_text(["bird", "animal"])
    expect(detail.locator("section:has-text('Would-be siblings') .chip")).to_have_text(["bat"])
    expect(detail.locator("blockquote > *")).to_have_text(
        ["We saw a robin.", "Field notes", "The robin is back.", "Diary"]
    )
    expect(page.locator("#tree [aria-selected=true] .name")).to_have_text("robin")


def test_the_tree_is_searchable_and_marks_additions(run, show):
    run.graph.add((run.ex.whale, SKOS.altLabel, Literal("Cétacé")))
    page = show(new_entities=[run.ex.whale])
    page.fill("#tree-search", "cetace")
    expect(tree(page)).to_have_text(["animal", "mammal", "whale"])
    expect(page.locator("#tree .tag")).to_have_text(["new"])
    page.keyboard.press("Enter")
    expect(page.locator("#detail h2")).to_have_text("whale is a kind of mammal")
    for key in ("ArrowLeft", "ArrowLeft"):
        page.keyboard.press(key)
    expect(tree(page)).to_have_text(["animal", "mammal"])
    page.fill("#tree-search", "")
    page.check("#tree-additions")
    expect(page.locator("#tree .addition .name")).to_have_text(["bat", "robin", "whale", "Hedwig"])
    expect(page.locator("#tree .tag")).to_have_text(["added", "added", "new", "added"])
    expect(page.locator("#tree")).not_to_contain_text("fish")


def test_a_search_finds_ids_and_exact_names_and_shows_what_is_below(run, show):
    for number in range(70):
        run.declare(f"a{number}", label=f"a seabird {number}")
        run.graph.add((run.ex[f"a{number}"], SUB, run.ex.animal))
    run.declare("ZOO_1324", label="wren")
    page = show()
    page.fill("#tree-search", "bird")
    expect(page.locator("#tree .name:text-is('robin')")).to_be_in_viewport()
    for query, name in (("bird", "bird"), ("ZOO:1324", "wren"), (run.ex.fish, "fish")):
        page.fill("#tree-search", query)
        page.keyboard.press("Enter")
        expect(page.locator("#tree [aria-selected=true] .name")).to_have_text(name)


def test_any_class_can_be_chosen_and_a_change_of_mind_leaves_one_parent(run, show, tmp_path):
    page = show()
    page.keyboard.type("pbat\n")
    expect(page.locator("#picking")).to_contain_text("bat cannot be that")
    page.click("#tree-search", click_count=3)
    page.keyboard.type("fish\ni")
    page.reload()
    expect(page.locator("#detail h2")).to_contain_text("bird is disjoint with")  # the first that is left
    expect(page.locator("#queue .answer").first).to_have_text("is a kind of bird → fish")
    page.fill("#tree-search", "fish")
    expect(page.locator("#tree .node:has-text('bat') .tag")).to_have_text("accepted")
    page.fill("#tree-search", "")
    page.click("#queue .row:has-text('bat')")
    page.click("text=Choose another")
    page.click("#tree .name:text-is('mammal')")
    page.click("text=Accept instead of fish (accepted)")
    assert verdicts(downloaded(page, tmp_path)) == {("bat", "bird"): False, ("bat", "mammal"): True}
    page.keyboard.press("u")
    apply_decisions(run.graph, read_decisions(downloaded(page, tmp_path)))
    assert list(run.graph.objects(run.ex.bat, SUB)) == [run.ex.fish]


def test_a_fallback_is_marked_and_gives_way_to_a_parent_below_it(run, show, tmp_path):
    rows = [("animal", 0.96, Status.FALLBACK), ("bird", 0.5, Status.PROPOSED), ("plant", 0.1)]
    run.suggestions = [run.suggestion("owl", SUB, *row) for row in rows]
    for suggestion in run.suggestions:
        run.write(suggestion)
    page = show()
    expect(page.locator("#queue .tag")).to_have_text(["proposed", "fallback"])
    expect(page.locator(".candidate .name")).to_have_text(["bird", "plant", "animal"])
    expect(page.locator("#tree .node:has-text('owl') .tag")).to_have_text("fallback")
    expect(page.locator("#detail .notice")).to_contain_text("Accepting this link replaces that one")
    page.keyboard.press("2")
    expect(page.locator(".actions")).to_contain_text("Accept instead of bird and animal")
    page.keyboard.type("1i")
    expect(page.locator("#progress")).to_have_text("1 accepted · 0 rejected · 0 left")
    apply_decisions(run.graph, read_decisions(downloaded(page, tmp_path)))
    assert list(run.graph.objects(run.ex.owl, SUB)) == [run.ex.bird]


def test_nothing_is_decided_unseen_and_decided_rows_leave_the_undecided(show, tmp_path):
    page = show()
    page.check("#undecided")
    page.dblclick("button.accept")
    expect(page.locator("#queue strong")).to_have_text(["bird", "whale", "Hedwig", "bird", "robin", "owl"])
    page.keyboard.down("r")
    page.keyboard.down("r")
    page.keyboard.up("r")
    assert verdicts(downloaded(page, tmp_path)) == {("bat", "bird"): True, ("bird", "plant"): False}
    page.keyboard.press("u")
    expect(page.locator("#queue [aria-selected=true]")).to_contain_text("is disjoint with plant")


def test_an_accepted_link_that_logic_blocks_says_so(run, show):
    run.suggestions = [replace(run.suggestions[5], evidence="a clash, with: a; b. Evidence: it swims")]
    page = show()
    page.keyboard.press("a")
    expect(page.locator("#detail .notice")).to_have_text("Accepted, but still withheld: a clash, with: a; b")
    expect(page.locator("#detail .evidence")).to_have_text("it swims")
    expect(page.locator("#queue .mark")).to_have_text("!")


@pytest.mark.parametrize("width", [1366, 360])
def test_long_names_are_whole_and_accept_is_in_sight(run, show, width):
    run.suggestions = [replace(s, object_label="very " * 20 + s.object_label) for s in run.suggestions]
    page = show()
    page.set_viewport_size({"width": width, "height": 700})
    expect(page.locator("button.accept")).to_be_in_viewport(ratio=1)
    assert page.locator(".candidate .name").first.evaluate("name => name.scrollWidth <= name.clientWidth")
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_checks_are_explained(run, show):
    findings = [
        Finding("unsatisfiable", "whale can have no members", True, run.ex.whale, ("whale SubClassOf fish",)),
        Finding("missing-label", "x has no label", False, in_input=True),
    ]
    page = show(Validation(None, findings, ["out of time"], ["https://example.org/lost"]), notes=["seed 0"])
    page.click("[data-tab=checks]")
    for text in ("A check failed", "not known to be consistent", "out of time", "example.org/lost", "seed 0"):
        expect(page.locator("#checks")).to_contain_text(text)
    expect(page.locator("#checks section:has-text('Violations') li")).to_have_text("whale SubClassOf fish")
    expect(page.locator("section:has-text('Withheld by logic')")).to_contain_text("whale is a kind of fish")
    expect(page.locator("section:has-text('Already in the input')")).to_contain_text("x has no label")
    page.locator("#checks button").first.click()
    expect(page.locator("#detail h2")).to_have_text("whale is a kind of mammal")


def test_the_plot_gives_precision_at_each_threshold(show):
    confidence, correct = [0.9] * 20 + [0.57] * 20 + [0.1] * 10, [True] * 19 + [False] * 11 + [True] * 10
    page = show(held_out=[HeldOut("parent", confidence, correct + [False] * 10, expected=58, cut=0.57)])
    page.click("[data-tab=precision]")
    expect(page.locator(".readout")).to_have_text("From 0.57: precision 73%recall 50%40 suggestions")
    page.locator("figure input").press("ArrowRight")
    expect(page.locator(".readout")).to_contain_text("From 0.58: precision 95%")
    expect(page.locator("figcaption")).to_contain_text("From 0.58 up, 95% of 20")


def test_names_stay_text_in_the_page_and_in_the_download(run, show, tmp_path):
    names = [
        "</script><b>bold</b> <!--<script>",
        "=1+1",
        "'-ase",
        'a "b"\tc\nd',
        "$title &amp; H₂O\x07\ud800",
    ]
    run.suggestions = [
        replace(run.suggestion(f"n{row}", SUB, "bird", 0.9 - row / 10), subject_label=name, evidence=name)
        for row, name in enumerate(names)
    ]
    page = show(title=names[0], notes=names)
    expect(page.locator("h1")).to_have_text(names[0])
    expect(page.locator("#detail .evidence")).to_have_text(names[0])
    expect(page.locator("b:text('bold')")).to_have_count(0)
    write_suggestions(run.suggestions, tmp_path / "s.tsv")
    assert downloaded(page, tmp_path).read_bytes() == (tmp_path / "s.tsv").read_bytes()


def test_a_tangled_hierarchy_opens(run, show):
    for level in range(1200):  # two parents at every level, and a cycle at the top
        for child in "ab":
            for parent in "ab":
                run.graph.add((run.ex[f"{child}{level + 1}"], SUB, run.ex[f"{parent}{level}"]))
    for child, parent in ("ab", "ba", "aa"):
        run.graph.add((run.ex[f"{child}0"], SUB, run.ex[f"{parent}0"]))
    page = show()
    page.fill("#tree-search", "b1200")
    page.locator("#tree").evaluate("box => box.scrollTop = box.scrollHeight")
    expect(tree(page).last).to_have_text("b1200")


def test_ten_thousand_suggestions_need_few_elements(run, show, tmp_path):
    chance = random.Random(0)
    run.graph = Graph()
    run.suggestions = [
        run.suggestion(f"c{n}", SUB, f"c{n // 500}", chance.random() / 2, Status.ADDED)
        for n in range(1, 10_001)
    ]
    run.suggestions[-1] = replace(run.suggestions[-1], confidence=1.0)
    run.graph += (s.link for s in run.suggestions)
    page = show()
    page.keyboard.press("End")
    page.keyboard.press("r")
    expect(page.locator("#queue [aria-selected=true] strong")).to_be_in_viewport()
    expect(page.locator("#tree [aria-selected=true] .name")).to_have_text("c10000")
    assert page.locator("*").count() < 1000
    assert verdicts(downloaded(page, tmp_path)) == {("c10000", "c20"): False}


def test_an_empty_run_says_so(run, show):
    run.graph, run.suggestions = Graph(), []
    page = show()
    page.keyboard.type("jar1iu")
    expect(page.locator("#queue")).to_have_text("There is nothing to review.")
    page.click("[data-tab=precision]")
    expect(page.locator("#precision")).to_contain_text("precision was not measured")


WRITE_ALL = """
import runpy, sys
from ontokit.ontology.records import Validation
from ontokit.review import write_report, write_robot_template
run = runpy.run_path(sys.argv[1])["Run"]()
new = set(run.graph.subjects()) & {s.subject for s in run.suggestions}
write_report(sys.argv[2] + ".html", run.graph, run.suggestions, Validation(), new_entities=new)
write_robot_template(sys.argv[2] + ".tsv", run.graph, new_entities=new)
"""


def test_a_second_run_gives_the_same_bytes(tmp_path, root):
    for seed in "12":
        command = [sys.executable, "-c", WRITE_ALL, Path(__file__).with_name("conftest.py"), tmp_path / seed]
        subprocess.run(command, check=True, cwd=root, env=os.environ | {"PYTHONHASHSEED": seed})
    for suffix in (".html", ".tsv"):
        assert (tmp_path / f"1{suffix}").read_bytes() == (tmp_path / f"2{suffix}").read_bytes()
