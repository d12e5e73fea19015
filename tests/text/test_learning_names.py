"""Learning from example documents and from known names."""

from dataclasses import replace

from ontokit.ontology.names import Kind
from ontokit.ontology.records import Document
from ontokit.text import Known, extract
from tests.text.ledger import ledger


def test_examples_teach_what_patterns_cannot_find():
    documents, known, terms, types = ledger()
    assert not set(extract(documents).types) & {*terms, *types}
    found = extract(documents, known)
    assert (found.terms, found.types) == (terms, types)
    for entity in found.entities:
        assert entity.name in entity.citations[0].sentence
    assert found == extract(documents[::-1], Known(known.terms[::-1], known.types[::-1]))


def test_long_new_names_are_found_although_known_ones_are_parsed_as_phrases():
    documents, known, _, types = ledger()
    documents = [d._replace(text=d.text.replace(" today", " of steel today")) for d in documents]
    found = extract(documents, replace(known, types=[f"{name} of steel" for name in known.types]))
    assert found.types == [f"{name} of steel" for name in types]


def test_known_names_alone_teach_too_even_in_one_long_document():
    documents, known, _, types = ledger(count=200, asked=20)
    documents.sort(key=lambda document: document.text[-20:][::-1] + document.text)
    book = Document("book", "", "\n\n".join(document.text for document in documents))
    found = extract([book], replace(known, terms=()))
    assert len(set(found.types) & set(types)) >= 16
    assert len(found.types) <= 24


def test_too_few_known_names_fall_back_to_patterns(read):
    found = read("A gate valve is a kind of valve.", Known(types=[f"part {n}" for n in range(100)]))
    assert found.types == ["gate valve", "valve"]
    assert "too few" in found.notes[0]


def test_known_names_are_linked_as_spelled_and_are_not_new(read):
    known = Known(
        types=["FlowControlDevice", "Nuts and bolts", "Pump"], synonyms={"fasteners": "Nuts and bolts"}
    )
    found = read(
        "Valves are flow-control devices. A wing nut is a fastener. Nuts and bolts are products.", known
    )
    assert {(s.subject, s.object) for s in found.statements} == {
        ("valve", "FlowControlDevice"),
        ("wing nut", "Nuts and bolts"),
        ("Nuts and bolts", "product"),
    }
    assert found.types == ["product", "valve", "wing nut"]
    assert {e.name for e in found.entities if not e.is_new} == {"FlowControlDevice", "Nuts and bolts"}


def test_a_known_term_stays_a_term(read):
    (statement,) = read("The metre is a unit.", Known(terms=["metre"])).statements
    assert (statement.subject, statement.subject_kind) == ("metre", Kind.INDIVIDUAL)


def test_documents_without_words_give_nothing():
    documents, known, _, _ = ledger()
    examples = [document for document in documents if document.is_example]
    assert extract([*examples, Document("empty", "", "")], known).entities == ()
    assert extract([*examples, Document("dots", "", "It is so.")], known).entities == ()
