"""A small finished run, with every form of link."""

import pytest
from rdflib import OWL, RDF, RDFS, SKOS, Literal, Namespace, URIRef

from ontokit.ontology.axioms import Axiom, Form, Link, axiom_triples, confidence_literal, proposal_triples
from ontokit.ontology.citations import cite
from ontokit.ontology.records import Citation, Status, Suggestion
from ontokit.ontology.vocabulary import OK, new_graph

EX = Namespace("https://example.org/zoo#")
CLASSES = ["animal", "bird", "mammal", "fish", "plant", "robin", "owl", "bat", "whale", "wing", "sea_grass"]
ROWS = [
    ("robin", RDFS.subClassOf, "bird", 0.97, Status.ADDED),
    ("robin", RDFS.subClassOf, "animal", 0.1, Status.ALTERNATIVE),
    ("bat", RDFS.subClassOf, "bird", 0.55, Status.ADDED),
    ("bat", RDFS.subClassOf, "mammal", 0.4, Status.ALTERNATIVE),
    ("whale", RDFS.subClassOf, "mammal", 0.8, Status.ADDED),
    ("whale", RDFS.subClassOf, "fish", 0.7, Status.BLOCKED),
    ("owl", RDFS.subClassOf, "bird", 0.3, Status.ALTERNATIVE),
    ("bird", OWL.disjointWith, "plant", 0.75, Status.PROPOSED),
    ("bird", EX.has_part, "wing", 0.9, Status.ADDED),
    ("Hedwig", RDF.type, "owl", 0.85, Status.ADDED),
]


class Run:
    ex = EX

    def __init__(self):
        self.graph = graph = new_graph()
        graph.bind("zoo", EX)
        graph.add((URIRef("https://example.org/zoo"), RDF.type, OWL.Ontology))
        for name in CLASSES:
            self.declare(name)
        for name in ("Hedwig", "Errol"):
            self.declare(name, OWL.NamedIndividual)
        self.declare("has_part", OWL.ObjectProperty)
        for name in ("bird", "mammal", "fish"):
            graph.add((EX[name], RDFS.subClassOf, EX.animal))
        graph.add((EX.fish, OWL.disjointWith, EX.mammal))
        graph.add((SKOS.definition, RDF.type, OWL.AnnotationProperty))
        graph.add((EX.bat, SKOS.definition, Literal("A small flying hunter of the night.")))
        self.suggestions = [self.suggestion(*row) for row in ROWS]
        for suggestion in self.suggestions:
            self.write(suggestion)

    def declare(self, name, kind=OWL.Class, label=None):
        self.graph.add((EX[name], RDF.type, kind))
        self.graph.add((EX[name], RDFS.label, Literal(label or name.replace("_", " "))))

    def write(self, s):
        notes = [(OK.confidence, confidence_literal(s.confidence)), (OK.method, Literal("ranker"))]
        if s.subject in (EX.robin, EX.bird):
            notes += cite(Citation("Field notes", f"We saw a {s.subject_label}."))
        if s.status is Status.FALLBACK:
            notes.append((OK.fallback, Literal(True)))
        if s.status in (Status.ADDED, Status.FALLBACK):
            self.graph += axiom_triples(Axiom(s.link, Form.SOME if s.predicate in EX else Form.PLAIN), notes)
        elif s.status is Status.PROPOSED:
            self.graph += proposal_triples(s.link, notes)

    @staticmethod
    def link(subject, predicate, target):
        return Link(EX[subject], predicate, EX[target])

    @staticmethod
    def suggestion(subject, predicate, target, confidence=0.5, status=Status.ALTERNATIVE):
        labels = [name.replace("_", " ") for name in (subject, target)]
        evidence = f'near "{labels[1]}", by name; 2 of 3 neighbours agree'
        return Suggestion(
            EX[subject], labels[0], predicate, EX[target], labels[1], confidence, status, evidence
        )


@pytest.fixture
def run():
    return Run()
