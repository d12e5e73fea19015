from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontokit.enrichment.definitions import defining_sentence
from ontokit.errors import InputError
from ontokit.ontology.exact_text import writable
from tests.llm.local_server import in_turn

needs_wordnet = pytest.mark.skipif(
    not Path("/usr/share/wordnet").is_dir(), reason="needs Debian's wordnet-base"
)


@pytest.mark.parametrize(
    "text",
    [
        "Delta may refer to:",
        "Delta most often refers to:Delta (letter), a letter River delta, a landform",
        "In geometry, a delta can refer to a number of things. One is a triangle.",
        "possible references: Delta (letter); River delta",
        "The term does not have Wikipedia article",
        "No definition found.",
        "I’m sorry, but that word is new to me.",
        "The term 'zq7' does not appear to be a recognized term in soil science.",
        '"zq7" does not refer to a specific recognized concept.',
        "plural of delta",
        "Alternative letter-case form of Delta.",
        "N/A",
        "TODO",
        " - ",
        "",
    ],
)
def test_stubs_and_placeholders_are_no_definitions(text):
    assert defining_sentence(text) is None


@pytest.mark.parametrize(
    "sentence",
    [
        "A firm, Acme, Inc., of St. Louis in the U.S. that sells approx. 3.5 t a day.",
        "Bacillus albus subsp. minor is a microbe.",
        "A mix (see Fig. 2. Or not) of sand and clay.",
        "Loam refers to a soil with a ratio of 2:2:1.",
        "A till that may refer to older drift in some usage.",
        "A value that is not found in the sample.",
        "Error of a measurement.",
        "Unknown quantity in an equation.",
        "The ring Z[2] of residues.",
    ],
)
def test_one_whole_sentence_is_kept(sentence):
    assert defining_sentence(f" {sentence}\n It may also refer to:") == sentence


@given(st.text(st.characters(), max_size=60))
def test_any_text_gives_a_sentence_that_every_syntax_holds(text):
    sentence = defining_sentence(f"Soil \x07\ud800{text}") or ""
    assert writable(sentence) == sentence


def test_given_definitions_fit_names_forgivingly_where_that_is_safe(mine):
    given = {
        "Sea_Ice": "Frozen sea.",
        "Mg": "A metal.",
        "C": "A language.",
        "dry-bed": "One.",
        "Dry Bed": "Two.",
    }
    found = mine("sea ice", "mg", "C++", "dry bed", "fen", given=given | {"fen": "Fen may refer to:"})
    assert found.texts == {"sea ice": "Frozen sea."}
    assert found.notes[1] == "Given definitions skipped as placeholders or stubs: 1 ('fen')"
    assert "None of the given definitions fits" in mine("loam", given=given).notes[1]


def test_the_chain_runs_in_the_order_set(server, mine):
    entries = [{"term": name, "definition": "Mined."} for name in ("fog", "hail", "rime")]
    server.answer = in_turn({"glossary": entries})
    texts = {"defined": {"fog": "Own."}, "given": {"fog": "Given.", "hail": "Given.", "rime": "TBD"}}
    assert mine("fog", "hail", "rime", sources=("noaa",), **texts).texts == {
        "hail": "Given.",
        "rime": "Mined.",
    }
    assert mine("fog", "hail", sources=("noaa", "file"), **texts).texts == {"hail": "Mined."}
    assert mine("fog", sources=("file", "graph"), **texts).texts == {"fog": "Given."}


@needs_wordnet
def test_the_other_names_choose_the_sense(mine):
    def crane(*others):
        return mine("crane", *others, sources=("wordnet",)).texts["crane"]

    assert "wading bird" in crane("heron", "stork", "waterfowl", "egret")
    assert "heavy objects" in crane("hoist", "forklift", "excavator", "winch")


@needs_wordnet
def test_a_sense_does_not_win_by_repeating_the_name(mine):
    drinks = ("red wine", "white wine", "sparkling wine", "dessert wine", "beer", "tea", "beverage")
    assert "fermented juice" in mine("wine", *drinks, sources=("wordnet",)).texts["wine"]


@needs_wordnet
def test_wordnet_tells_case_apart_and_knows_plurals(mine):
    found = mine("mg", "Mg", "Estuaries", sources=("wordnet",), synonyms=("wordnet",))
    assert "thousandth" in found.texts["mg"]
    assert "metallic element" in found.texts["Mg"]
    assert "river" in found.texts["Estuaries"]
    assert found.others == {"mg": ["milligram"], "Mg": ["magnesium", "atomic number 12"]}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"sources": ("wikipaedia",)}, "knows no 'wikipaedia'. Choose among graph"),
        ({"synonyms": ("noaa",)}, "--synonyms knows no"),
        ({"augment": ("unit",)}, "--augment knows no"),
        ({"sources": ("llm",)}, "Add --llm"),
        ({"sources": ("ads",)}, "ADS_API_TOKEN"),
        ({"sources": ("wordnet",), "wordnet": "no/such/folder"}, "holds no WordNet"),
        ({"sources": ("noaa",), "contact": "just me"}, "no email address or URL"),
        ({"variant_map": "no/such/map.tsv"}, "map.tsv"),
    ],
)
def test_bad_settings_are_refused_before_any_request(server, mine, monkeypatch, settings, message):
    monkeypatch.delenv("ADS_API_TOKEN")
    with pytest.raises(InputError, match=message):
        mine("loam", **settings)
    assert server.requests == []
