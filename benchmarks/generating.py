"""Seeded inputs of any size."""

import random

from rdflib import OWL, RDF, RDFS, BNode, Graph, Literal, Namespace

from ontokit.models.wordnet import wordnet

BASE = Namespace("https://example.org/generated#")


def taxonomy(count: int) -> list[tuple[str, str]]:
    """Pairs of (name, parent): WordNet's nouns, and ever longer compounds on them."""
    lexicon, chance = wordnet(), random.Random(0)
    words = [lemma for lemma in lexicon.lemmas if lemma.isalpha() and 3 < len(lemma) < 11]
    words = chance.sample(words, max(200, count // 15))
    parents = dict.fromkeys(words[: count // 50], "entity")
    names = list(parents)
    while len(parents) < count:
        parent = chance.choice(names)
        name = f"{chance.choice(words)} {parent}"
        if name not in parents:
            parents[name] = parent
            names += [name] if name.count(" ") < 3 else []
    return list(parents.items())


def ontology(links: list[tuple[str, str]]) -> Graph:
    """The taxonomy with a member and a whole for every tenth class, and some disjoint top classes."""
    graph, chance = Graph(), random.Random(0)
    iris = {name: BASE[f"C{number}"] for number, name in enumerate(["entity", *dict(links)])}
    graph.add((BASE[""], RDF.type, OWL.Ontology))
    graph.add((BASE.partOf, RDF.type, OWL.ObjectProperty))
    graph.add((BASE.partOf, RDFS.label, Literal("part of")))
    for name, iri in iris.items():
        graph += [(iri, RDF.type, OWL.Class), (iri, RDFS.label, Literal(name))]
    graph += ((iris[name], RDFS.subClassOf, iris[parent]) for name, parent in links)
    tops = [iris[name] for name, parent in links if parent == "entity"]
    graph += ((one, OWL.disjointWith, other) for one, other in zip(tops[::2], tops[1::2], strict=False))
    for number, (name, _) in enumerate(links[::10]):
        member, restriction = BASE[f"I{number}"], BNode()
        graph += [
            (member, RDF.type, OWL.NamedIndividual),
            (member, RDF.type, iris[name]),
            (member, RDFS.label, Literal(f"{name} {number}")),
            (iris[name], RDFS.subClassOf, restriction),
            (restriction, RDF.type, OWL.Restriction),
            (restriction, OWL.onProperty, BASE.partOf),
            (restriction, OWL.someValuesFrom, iris[chance.choice(links)[0]]),
        ]
    return graph


def prose(links: list[tuple[str, str]]) -> str:
    wordings = (
        "Every {0} is a kind of {1}.",
        "They found the {0} near a {1}.",
        "The {0} was measured twice.",
    )
    sentences = [wordings[number % 3].format(*link) for number, link in enumerate(links)]
    return "\n\n".join(" ".join(sentences[start : start + 6]) for start in range(0, len(sentences), 6))
