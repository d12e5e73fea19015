import re

from rdflib import OWL, RDF, RDFS

import ontokit
from ontokit.files import shipped
from ontokit.ontology.vocabulary import OK


def test_the_vocabulary_defines_exactly_the_terms_in_use(root):
    code = "".join(file.read_text("utf-8") for file in (root / "ontokit").rglob("*.py"))
    shapes = "".join(file.read_text("utf-8") for file in (root / "shapes").glob("*.ttl"))
    used = {
        *re.findall(r"\bOK\.([a-z]\w*)\b(?!\()", code),
        *re.findall(r"\b(?:ok|ontokit):([a-z]\w*)", shapes),
    }
    vocabulary = ontokit.read(shipped("ontologies/ontokit.ttl"))
    defined = set(vocabulary.subjects(RDF.type, OWL.AnnotationProperty))
    assert defined == {OK[name] for name in used}
    assert all(
        vocabulary.value(term, RDFS.label) and vocabulary.value(term, RDFS.comment) for term in defined
    )


def test_the_shipped_ontologies_are_owl_2_dl(root, owlapi_findings):
    assert not any(owlapi_findings(*sorted((root / "ontologies").glob("*.ttl"))))
