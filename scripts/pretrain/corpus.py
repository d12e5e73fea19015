"""Reads the public ontologies that sources.tsv lists, without the links that any answer key has."""

import csv
import json
import pickle
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import quote

import numpy as np
import pint
import yaml
from rdflib import RDF, RDFS, SKOS, Graph, URIRef

import ontokit
from ontokit.arrays import Pairs, among, as_pairs, unique_pairs
from ontokit.learning.sparse import DEEPEST, closure, matrix_of, pairs_of
from ontokit.models.units import Factor, dimension_of, in_symbols, in_words
from ontokit.ontology.index import index_of
from ontokit.ontology.names import local_name, spaced, words

MANIFEST = Path(__file__).with_name("sources.tsv")
HELD_OUT_BRANCHES = 40  # of WordNet
UNITS = """meter kilometer centimeter second hour kilogram gram ampere kelvin mole newton joule watt kilowatt
    volt pascal coulomb ohm liter hertz farad tesla"""

# Classes borrowed from the ontologies that the benchmarks are made of.
_BORROWED = re.compile(r"/obo/(OBI|ENVO|CHMO|DOID|FOODON|MS|MAXO|GO)_")
_DEFINITION_PROPERTY = re.compile("definition$|naturalLanguageDefinition|EMMO_967080e5")

Barred = set[frozenset[str]]


@dataclass(frozen=True)
class Source:
    name: str
    is_held_out: bool  # from the encoder, so that the rankers see it at work on names that are new to it
    iris: list[str]
    names: list[str]
    definitions: list[str]
    synonyms: list[tuple[str, ...]]
    parents: Pairs
    types: Pairs
    relations: dict[str, Pairs]  # by label

    def only(self, kept: np.ndarray) -> "Source":
        """The entities numbered in `kept`, and the links between them."""
        numbers = np.full(len(self.names), -1)
        numbers[kept] = np.arange(len(kept))

        def within(pairs: Pairs) -> Pairs:
            return numbers[pairs][(numbers[pairs] >= 0).all(axis=1)]

        texts = (
            [column[n] for n in kept] for column in (self.iris, self.names, self.definitions, self.synonyms)
        )
        relations = {label: within(pairs) for label, pairs in self.relations.items()}
        return Source(
            self.name, self.is_held_out, *texts, within(self.parents), within(self.types), relations
        )

    def with_synonyms_as_classes(self) -> "Source":
        """Each name's first synonym becomes an equivalent class, and the synonyms themselves go."""
        same = [(entity, own[0]) for entity, own in enumerate(self.synonyms) if own]
        added = [name for _, name in same]
        pairs = as_pairs([(entity, len(self.names) + number) for number, (entity, _) in enumerate(same)])
        pairs = unique_pairs(pairs, self.relations.get("equivalentClass", as_pairs()))
        return replace(
            self,
            iris=self.iris + _iris(added),
            names=self.names + added,
            definitions=self.definitions + [""] * len(added),
            synonyms=[()] * (len(self.names) + len(added)),
            relations=self.relations | {"equivalentClass": pairs},
        )


def read_corpus(corpus: Path, keys: Path, work: Path) -> list[Source]:
    """Parsing takes minutes, so each source is kept in `work`."""
    barred, sources = barred_links(keys), []
    with MANIFEST.open(encoding="utf-8", newline="") as table:
        for row in csv.DictReader(table, delimiter="\t"):
            kept = work / f"{row['folder']}.pickle"
            if not kept.exists():
                files = [
                    path for glob in row["files"].split() for path in (corpus / row["folder"]).glob(glob)
                ]
                read = {".yaml": _wordnet, ".tsv": _id_tables}.get(files[0].suffix, _ontology)
                source = Source(row["folder"], row["encoder"] == "held out", *read(sorted(files)))
                kept.write_bytes(pickle.dumps(_cleaned(source, barred)))
            source = pickle.loads(kept.read_bytes())
            sources += _with_branches_held_out(source) if source.name == "oewn" else [source]
    return sources


def unit_source(random: np.random.Generator) -> Source:
    """Units of measure in words and symbols, typed by the quantity that pint gives their dimension."""
    quantities = {}
    for quantity in sorted(pint.UnitRegistry()._dimensions, reverse=True):
        name = f"{quantity.strip('[]').replace('_', ' ')} unit"
        quantities[dimension_of(name)] = name
    quantities.pop(None, None)
    typed: dict[str, str] = {}
    for _ in range(900):
        factors = random.choice(UNITS.split(), random.choice([1, 2, 2, 3]), replace=False)
        powers = [1, *random.choice([1, -1, -1, -2, -3], len(factors) - 1)]
        unit = tuple(Factor(str(name), int(power)) for name, power in zip(factors, powers, strict=True))
        name = (in_words if random.random() < 0.6 else in_symbols)(unit)
        if name and (dimension_of(name) in quantities or random.random() < 0.04):
            typed[name] = quantities.get(dimension_of(name), "unit")
    names = [*typed, *sorted(set(typed.values()))]
    types = as_pairs([(names.index(unit), names.index(quantity)) for unit, quantity in typed.items()])
    return Source(
        "units", True, _iris(names), names, [""] * len(names), [()] * len(names), as_pairs(), types, {}
    )


def _iris(names: list[str]) -> list[str]:
    return [f"urn:name:{quote(name)}" for name in names]


def folded(name: str) -> str:
    return " ".join(words(name))


def barred_links(keys: Path) -> Barred:
    """Every pair of names that an answer key links, in any way and either direction."""
    pairs = (
        pair for path in sorted(keys.glob("*.json")) for pair in _links_in(json.loads(path.read_bytes()))
    )
    return {frozenset(map(folded, pair)) for pair in pairs}


def _links_in(key: list | dict) -> Iterator[tuple[str, str]]:
    if isinstance(key, list):
        for row in key:
            first = row.get("child") or row.get("head") or row["term"]
            yield from ((first, second) for second in row.get("types") or [row.get("parent") or row["tail"]])
        return
    for name, row in key.get("names", {}).items():
        yield from ((name, other) for other in [*row["parents"], *row["ancestors"], *row.get("children", ())])
    yield from key.get("same", {}).items()
    yield from ((head, tail) for triples in key.get("triples", {}).values() for head, _, tail in triples)


def _ontology(files: list[Path]) -> tuple:
    graph = Graph()
    for file in files:
        if file.suffix == ".n3":  # KBpedia's files declare no prefixes
            prefixes = "".join(f"@prefix {name}: <{iri}> ." for name, iri in Graph().namespaces())
            graph.parse(data=prefixes + file.read_text("utf-8"), format="turtle")
        else:
            graph += ontokit.read(file)
    for annotation in {p for p in graph.predicates() if _DEFINITION_PROPERTY.search(p)} - {SKOS.definition}:
        for node, text in list(graph.subject_objects(annotation)):
            graph.add((node, SKOS.definition, text))
    index = index_of([graph])
    is_usable = [not _BORROWED.search(iri) for iri in index.iris] & ~index.is_deprecated

    def usable(predicate: URIRef) -> Pairs:
        return index.known(predicate)[is_usable[index.known(predicate)].all(axis=1)]

    relations = {
        str(graph.value(predicate, RDFS.label) or local_name(predicate)): usable(predicate)
        for predicate in index.links.keys() - {RDFS.subClassOf, SKOS.broader, RDF.type}
    }
    parents = unique_pairs(usable(RDFS.subClassOf), usable(SKOS.broader))
    return (
        list(map(str, index.iris)),
        index.names,
        index.definitions,
        index.synonyms,
        parents,
        usable(RDF.type),
        relations,
    )


def _wordnet(files: list[Path]) -> tuple:
    synsets = {}
    for file in files:
        synsets |= yaml.load(file.read_bytes(), yaml.CSafeLoader)
    numbers = {key: number for number, key in enumerate(synsets)}

    def links(kind: str) -> Pairs:
        pairs = ((key, other) for key, synset in synsets.items() for other in synset.get(kind, ()))
        return as_pairs([(numbers[key], numbers[other]) for key, other in pairs if other in numbers])

    members = [list(map(str, synset["members"])) for synset in synsets.values()]
    definitions = [str(synset["definition"][0]) for synset in synsets.values()]
    names, synonyms = [own[0] for own in members], [tuple(own[1:]) for own in members]
    relations = {"part of": links("mero_part")[:, ::-1]}
    return (
        list(synsets),
        names,
        definitions,
        synonyms,
        links("hypernym"),
        links("instance_hypernym"),
        relations,
    )


def _id_tables(files: list[Path]) -> tuple:
    """Tables whose first columns are an id, the parent's id and a name."""
    rows = {
        (file, row[0]): row
        for file in files
        for row in csv.reader(file.read_text("utf-8").splitlines(), delimiter="\t")
        if row[2:] and row[2] and " " not in row[0]
    }
    numbers = {key: number for number, key in enumerate(rows)}
    parents = [
        (numbers[key], numbers[key[0], row[1]]) for key, row in rows.items() if (key[0], row[1]) in rows
    ]
    names = [row[2] for row in rows.values()]
    return _iris(names), names, [""] * len(names), [()] * len(names), as_pairs(parents), as_pairs(), {}


def _cleaned(source: Source, barred: Barred) -> Source:
    """Without barred or redundant links, and without entities that have no link or no readable name."""
    names = [folded(name) for name in source.names]

    def allowed(pairs: Pairs) -> Pairs:
        kept = [(s, o) for s, o in pairs.tolist() if names[s] != names[o]]
        return unique_pairs(
            as_pairs([(s, o) for s, o in kept if frozenset((names[s], names[o])) not in barred])
        )

    direct = matrix_of(source.parents, len(names))
    implied = pairs_of(direct @ closure(direct, DEEPEST))
    source = replace(
        source,
        synonyms=[
            tuple(
                other
                for other in own
                if frozenset((name, folded(other))) not in barred and folded(other) != name
            )
            for name, own in zip(names, source.synonyms, strict=True)
        ],
        parents=allowed(source.parents[~among(source.parents, implied)]),
        types=allowed(source.types),
        relations={label: allowed(pairs) for label, pairs in sorted(source.relations.items())},
    )
    linked = np.unique(np.concatenate([source.parents, source.types]))
    is_id = re.compile(r"[A-Za-z]+ (\d{5,}|[0-9a-f]{8}\b.*)").fullmatch
    return source.only(np.array([n for n in linked if not is_id(spaced(source.names[n]))]))


def _with_branches_held_out(source: Source) -> list[Source]:
    """The rest of a large source, and some of its branches as sources of their own."""
    random = np.random.default_rng(0)
    below = closure(
        matrix_of(unique_pairs(source.parents, source.types)[:, ::-1], len(source.names)), DEEPEST
    )
    sizes = np.diff(below.indptr)
    is_free, branches = np.ones(len(sizes), bool), []
    for root in random.permutation(np.flatnonzero((sizes >= 50) & (sizes <= 250))):
        members = np.union1d(below[[root]].indices, [root])
        if is_free[members].all() and len(branches) < HELD_OUT_BRANCHES:
            is_free[members] = False
            branches.append(replace(source.only(members), name=f"{source.name}/{root}", is_held_out=True))
    return [source.only(np.flatnonzero(is_free)), *branches]
