"""The prior's training material: public ontologies and branches of WordNet, as views."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np
import pint
from rdflib import OWL, RDF, RDFS, URIRef

import ontokit
from ontokit.arrays import as_pairs, unique_pairs
from ontokit.models.units import Factor, dimension_of, in_symbols, in_words
from ontokit.models.wordnet import wordnet
from ontokit.ontology.index import OntologyIndex, index_of
from ontokit.ontology.names import local_name, words

PART_OF = URIRef("urn:relation:part_of")
UNITS = """meter kilometer centimeter second hour kilogram gram ampere kelvin mole newton joule watt kilowatt
    volt pascal coulomb ohm liter hertz farad tesla"""
Barred = set[frozenset[str]]


def folded(name: str) -> str:
    return " ".join(words(name))


def barred_links(keys: Path) -> Barred:
    """Every pair of names that an answer key links, in any way and either direction."""
    barred = set()
    for path in sorted(keys.glob("*.json")):
        rows = json.loads(path.read_bytes())
        for row in rows if isinstance(rows, list) else ():
            first = row.get("child") or row.get("head") or row["term"]
            for second in row.get("types") or [row.get("parent") or row["tail"]]:
                barred.add(frozenset((folded(first), folded(second))))
    return barred


def without(index: OntologyIndex, barred: Barred) -> OntologyIndex:
    names = [folded(name) for name in index.names]
    links = {
        predicate: as_pairs(
            [(s, o) for s, o in pairs if s != o and frozenset((names[s], names[o])) not in barred]
        )
        for predicate, pairs in index.links.items()
    }
    return replace(index, links=links)


def ontology(path: Path) -> tuple[OntologyIndex, dict[URIRef, str]]:
    """Its index, with exact synonyms as equivalent classes, and the names of its relations."""
    graph = ontokit.read(path)
    index = index_of([graph])
    live = ~index.is_deprecated & np.array([any(map(str.isalpha, name[-3:])) for name in index.names])
    links = {predicate: pairs[live[pairs].all(axis=1)] for predicate, pairs in index.links.items()}
    names, definitions = list(index.names), list(index.definitions)
    same = links.get(OWL.equivalentClass, as_pairs()).tolist()
    for entity in np.flatnonzero(live & index.is_class):
        for synonym in index.synonyms[entity][:1]:
            if folded(synonym) != folded(names[entity]):
                same.append((entity, len(names)))
                names.append(synonym)
                definitions.append("")
    labels = {p: str(graph.value(p, RDFS.label) or " ".join(words(local_name(p)))) for p in links}
    return _index(names, links | {OWL.equivalentClass: same}, definitions), labels


def wordnet_children() -> dict[int, list[int]]:
    lexicon = wordnet()
    children = defaultdict(list)
    for sense in range(lexicon.size):
        for parent in lexicon.related(sense, "broader"):
            children[parent].append(sense)
    return children


def wordnet_branches(random: np.random.Generator, count: int) -> Iterator[list[int]]:
    """Disjoint sets of senses, each the top of a branch, spread over the whole lexicon."""
    lexicon, children = wordnet(), wordnet_children()
    taken: set[int] = set()
    units = lexicon.senses("unit of measurement")[0]
    for root in [units, *random.permutation([sense for sense in children if sense < lexicon.nouns])]:
        branch, size = [int(root)], random.integers(60, 400)
        for sense in branch:
            below = [child for child in children.get(sense, ()) if child not in taken and child not in branch]
            branch += random.permutation(below)[: max(8, size // 10)].tolist() if len(branch) < size else []
        if len(branch) >= 50 and root not in taken:
            taken.update(branch)
            yield branch
            if not (count := count - 1):
                return


def wordnet_view(senses: list[int], random: np.random.Generator) -> OntologyIndex:
    lexicon = wordnet()
    numbers: dict[str, int] = {}
    links = defaultdict(list)

    def entity(sense: int, which: int = 0) -> int:
        return numbers.setdefault(lexicon.names(sense)[which], len(numbers))

    members = set(senses)
    for sense in senses:
        links[RDFS.subClassOf] += [
            (entity(sense), entity(up)) for up in lexicon.related(sense, "broader") if up in members
        ]
        links[PART_OF] += [(entity(sense), entity(whole)) for whole in lexicon.related(sense, "whole")[:1]]
        links[OWL.disjointWith] += [
            (entity(sense), entity(other)) for other in lexicon.related(sense, "opposite")
        ]
        if len(lexicon.names(sense)) > 1 and random.random() < 0.5:
            links[OWL.equivalentClass].append((entity(sense), entity(sense, 1)))
    return _index(list(numbers), links, [""] * len(numbers))


def units_view(random: np.random.Generator) -> OntologyIndex:
    """Units of measure in words and symbols, typed by the quantity that pint gives their dimension."""
    quantities = defaultdict(list)
    for quantity in sorted(pint.UnitRegistry()._dimensions):
        name = f"{quantity.strip('[]').replace('_', ' ')} unit"
        quantities[dimension_of(name)].append(name)
    quantities.pop(None, None)
    typed: dict[str, str] = {}
    for _ in range(900):
        factors = random.choice(UNITS.split(), random.choice([1, 2, 2, 3]), replace=False)
        powers = [1, *random.choice([1, -1, -1, -2, -3], len(factors) - 1)]
        unit = tuple(Factor(str(name), int(power)) for name, power in zip(factors, powers, strict=True))
        if name := (in_words if random.random() < 0.6 else in_symbols)(unit):
            if choices := quantities.get(dimension_of(name)):
                typed[name] = choices[0]
            elif random.random() < 0.04:
                typed[name] = "unit"
    names = [*typed, *sorted(set(typed.values()))]
    index = _index(
        names, {RDF.type: [(names.index(a), names.index(b)) for a, b in typed.items()]}, [""] * len(names)
    )
    index.is_individual[: len(typed)] = True
    return index


def _index(names: list[str], links: dict, definitions: list[str]) -> OntologyIndex:
    size = len(names)
    everything = np.ones(size, bool)
    links = {predicate: unique_pairs(as_pairs(pairs)) for predicate, pairs in links.items()}
    links.setdefault(RDF.type, as_pairs())
    # Ontologists mostly declare the few children of one class disjoint.
    families = defaultdict(list)
    for child, parent in links.get(RDFS.subClassOf, as_pairs()).tolist():
        families[parent].append(child)
    siblings = [pair for family in families.values() if len(family) <= 6 for pair in combinations(family, 2)]
    links[OWL.disjointWith] = unique_pairs(links.get(OWL.disjointWith, as_pairs()), as_pairs(siblings))
    iris = [URIRef(f"urn:entity:{number}") for number in range(size)]
    return OntologyIndex(iris, names, definitions, [()] * size, everything, ~everything, ~everything, links)
