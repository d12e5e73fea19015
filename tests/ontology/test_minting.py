"""Which IRI a new name gets."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rdflib import OWL, RDF, Graph, URIRef

from ontokit.errors import InputError
from ontokit.ontology.lookup import EntityLookup
from ontokit.ontology.minting import IdRange, minter_for
from ontokit.ontology.names import Kind, local_name
from ontokit.ontology.vocabulary import OBO

BASE = "http://example.org/o#"


def minter(graph, base=BASE, span=None, **options):
    id_range = IdRange((span,), ("full", "")) if span else None
    return minter_for(graph, Graph(), EntityLookup([graph], "en"), base, id_range, **options)


def classes(*pairs):
    return "".join(f'{iri} a owl:Class ; rdfs:label "{label}" . ' for iri, label in pairs)


@pytest.mark.parametrize(
    ("had", "expected"),
    [
        ([(":RID1", "tool"), (":RID2", "saw")], "RID3"),
        ([(":Level1", "level 1"), (":Level2", "level 2")], "BandSaw"),
        ([(":A1", "tool"), (":A2", "saw"), (":B1", "tree"), (":B2", "oak")], "BandSaw"),
        ([(":CO2", "carbon dioxide")], "BandSaw"),
    ],
)
def test_a_short_number_counts_only_where_it_is_no_part_of_the_name(parsed, had, expected):
    assert local_name(minter(parsed(classes(*had)))("band saw", Kind.CLASS)) == expected


def test_a_range_goes_on_from_its_highest_then_fills_gaps_then_is_full(parsed):
    graph = parsed(classes(("obo:TL_0000011", "saw"), ("obo:TL_0000900", "axe")) + ':x :alt "TL:0000012" .')
    mint = minter(graph, f"{OBO}tl.owl#", range(10, 15))
    assert not mint.reserve("old", f"{OBO}TL_0000012")
    assert mint.reserve("own", f"{OBO}TL_0000014")
    assert [mint(name, Kind.CLASS) for name in "ab"] == [OBO.TL_0000013, OBO.TL_0000010]
    with pytest.raises(InputError, match="full"):
        mint("c", Kind.CLASS)


def test_a_range_needs_a_numbering(parsed):
    graph = parsed(classes((":Saw", "saw")))
    with pytest.raises(InputError, match="not numbered"):
        minter(graph, span=range(5, 9))
    assert minter(graph, "urn:TL_", range(5, 9), keeps_base=True)("axe", Kind.CLASS) == URIRef(
        "urn:TL_0000005"
    )
    assert minter(Graph(), f"{OBO}tl.owl#", range(5, 9))("axe", Kind.CLASS) == OBO.TL_0000005


@pytest.mark.parametrize(
    ("main", "parent", "expected"),
    [
        (":data_000", f"{BASE}format_0005", f"{BASE}format_0006"),
        (":data_000", f"{OBO}BFO_0005", None),
        (":Tool", "http://example.org/o/plants#Tree", "http://example.org/o/plants#Oak"),
        (":Tool", "http://example.org/other#Tree", None),
    ],
)
def test_an_iri_follows_its_branch_unless_that_is_borrowed(parsed, main, parent, expected):
    had = [(f"{main}{n}", f"thing {n}" if main == ":Tool" else "thing") for n in (1, 2)]
    mint = minter(parsed(classes(*had, (f"<{parent}>", "tree"))))
    oak, holm = mint("oak", Kind.CLASS), mint("holm oak", Kind.CLASS)
    moved = mint.follow_branches({holm: [oak], oak: [URIRef(parent)]})
    assert (moved.get(oak), holm in moved) == ((URIRef(expected), True) if expected else (None, False))


@given(st.lists(st.text("aA -_é/<1", min_size=1, max_size=4), unique=True, max_size=12), st.booleans())
def test_no_two_names_share_an_iri(names, is_numbered):
    had = URIRef(BASE + ("N998" if is_numbered else "AA"))
    mint = minter(Graph().add((had, RDF.type, OWL.Class)))
    iris = [had, *(mint(name, kind) for name in names for kind in Kind)]
    assert len(set(iris)) == len(iris)
    assert all(iri.n3() for iri in iris)


def test_a_stray_longer_id_does_not_widen_the_numbering(parsed):
    usual = [(f"obo:TL_{number:07d}", f"tool {number}") for number in range(1, 121)]
    graph = parsed(classes(*usual, ("obo:TL_40000002", "slip")))
    assert minter(graph)("band saw", Kind.CLASS) == OBO.TL_0000121
