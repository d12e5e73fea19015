"""Markdown and plain text as people write them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ontokit.ontology.records import Document
from ontokit.text import extract

SAWS = {"hacksaw < saw", "coping saw < saw"}
LAYOUTS = {
    "bullets": "There are two kinds of saw:\n\n- Hacksaw\n- Coping saw\n",
    "numbers, no blank line": "Types of saw:\n1. **Hacksaw**: cuts metal\n2. **Coping saw** – cuts curves\n",
    "title case": "## Types of Saws\n\n* Hacksaws\n* Coping Saws\n",
    "typed bullets": "Common saws include the following:\n• hacksaws\n• coping saws\n",
    "subheadings": "## Kinds of saw\n\n### 1. Hacksaw\n\nFor metal.\n\n### 2. Coping saw\n",
    "nested": "- Types of saw\n  - Hacksaw\n    - Cheap blades\n  - Coping saw\n",
    "glossary": "- **Hacksaw**: A saw for metal.\n- **Coping saw** - a saw for curves.\n",
    "table": "| Term | Use |\n|-|-|\n| Hacksaw | A saw for metal |\n| Coping saw | A saw for curves |\n",
    "bare headings": "Hacksaws\nA hacksaw is a kind of saw.\nCoping saws\nA coping saw is a kind of saw.\n",
    "wrapped": "A hacksaw is a kind\nof saw, and a coping\nsaw is a kind of\nsaw.",
    "CRLF": "There are two kinds of saw:\r\n\r\n- Hacksaw\r\n- Coping saw\r\n",
    "indented": "    A hacksaw is a saw.\n\n\tA coping saw is a saw.",
    "no full stops": "A hacksaw is a saw\nA coping saw is a saw\n",
    "markup": "A [hacksaw](https://example.org/a_b) is a *saw*.[1] A `coping saw` is a <b>saw</b>.",
    "capitals": "A HACKSAW IS A SAW. A COPING SAW IS A SAW.",
    "odd spaces": "A hack\u00adsaw is\u00a0a saw.\x0c A coping\u2009saw is a saw.\x00",
    "front matter, code, comments": (
        "---\ntitle: A drill is a saw.\n---\nHacksaws and coping saws are saws.\n\n"
        "```\nA file is a saw.\n```\n\n<!-- A plane is a saw. -->\n"
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts_say_the_same(stated, layout):
    assert stated(LAYOUTS[layout]) == SAWS


@pytest.mark.parametrize(
    "text",
    [
        "## Saws\n\n### Safety\n\n### History\n",
        "To change a blade:\n\n1. Loosen the nut\n2. Remove the blade\n",
        "Advantages of hacksaws:\n\n- Low price\n- Long life\n",
    ],
)
def test_other_lists_classify_nothing(stated, text):
    assert stated(text) == set()


def test_a_list_of_parts(stated):
    assert stated("A saw consists of:\n\n- a blade\n- a handle\n") == {
        "blade [part of] saw",
        "handle [part of] saw",
    }


def test_an_item_is_cited_with_its_introduction(read):
    statement = next(s for s in read(LAYOUTS["bullets"]).statements if s.subject == "hacksaw")
    assert (statement.citation.document, statement.citation.sentence) == (
        "notes",
        "There are two kinds of saw: Hacksaw",
    )


def test_a_long_document_is_read_to_its_end(stated):
    assert stated("It rained again that day. " * 4000 + "A hacksaw is a kind of saw.") == {"hacksaw < saw"}


@pytest.mark.parametrize(
    "run", ["saw, ", "red ", "( ", "a", "a-", "1,", "saw of ", "kind of saw : ", "[", "> "]
)
def test_endless_sentences_end(stated, run):
    assert "hacksaw < saw" in stated(run * 4000 + "\n\nA hacksaw is a kind of saw.")


NAMES = [
    f"{a}{b}b{c}o {noun}"
    for a in "bdfgklm"
    for b in "aiou"
    for c in "lrz"
    for noun in ("ant", "fly", "beetle")
]
LISTED = f"{', '.join(NAMES[:-1])} and {NAMES[-1]}"


@pytest.mark.parametrize(
    "wording",
    [
        "Animals such as {} live here.",
        "In the north, as a rule, animals such as {} live in trees, not in caves.",
        "There are many kinds of animal: {}.",
        "The {} are kinds of animal.",
    ],
)
def test_a_long_list_is_read_whole(stated, read, wording):
    assert stated(wording.format(LISTED)) == {f"{name} < animal" for name in NAMES}
    assert len(read(wording.format(LISTED)).notes) == 1


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("it rained and " * 400, "were read in pieces"),
        ("> " * 400 + "A hacksaw is a kind of saw.", "or as nested too deeply: 1"),
        (
            "Saws\n~~~~\n\nA hacksaw is a kind of saw.",
            "or as nested too deeply: 3",
        ),
        ("A steel frame wood pulp paper mill roof tile cutter is a kind of saw.", "cut to their last 8"),
    ],
)
def test_what_is_not_read_whole_is_reported(read, text, note):
    assert note in read(text).notes[1]


def test_text_after_an_html_comment_and_deep_in_a_list_is_read(stated):
    page = "<div><!-- old --><style>p {}</style>A hacksaw is a kind of&nbsp;saw.</div>"
    outline = (
        "".join(f"{'  ' * depth}- part\n" for depth in range(30)) + "  " * 30 + "- An adze is a kind of axe."
    )
    assert stated(f"{page}\n\n{outline}") == {"hacksaw < saw", "adze < axe"}


def test_the_order_of_documents_does_not_matter():
    documents = [Document(name, "", text) for name, text in LAYOUTS.items()]
    assert extract(documents) == extract(documents[::-1])


WORDS = (
    "a the is are of kind kinds such as and or other saw saws Etna red called "
    ", . : ( ) - \" 's \n \n\n- \n# | <0> *is "
    "part it 3 for example including _ İ ß 漢字"
)


@settings(max_examples=150)
@given(st.lists(st.sampled_from(WORDS.split(" ")) | st.text(max_size=3), max_size=25).map(" ".join))
def test_any_text_gives_cited_entities_and_links_between_them(text):
    found = extract([Document("notes", text[:9], text)])
    entities = {(entity.name, entity.kind) for entity in found.entities}
    assert all(entity.name.strip() and entity.citations for entity in found.entities)
    for statement in found.statements:
        assert {
            (statement.subject, statement.subject_kind),
            (statement.object, statement.object_kind),
        } <= entities
        assert statement.subject != statement.object
