"""Definitions and synonyms for an ontology's names.

Each name takes its definition from the first source of the chain that has one. Every source of synonyms is
asked, and gives those of the sense that fits the definition.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

import roman
from rdflib import DCTERMS, OWL, RDF, SKOS, XSD, Graph, Literal, URIRef

from ontokit.enrichment.definitions import Sense, SenseChooser, defining_sentence, plain
from ontokit.enrichment.sources import Catalogue, GivenDefinitions, check_settings
from ontokit.models.embedder import Embedder
from ontokit.models.llm import LlmClient
from ontokit.ontology.axioms import annotation_triples
from ontokit.ontology.changes import Change, ChangeSet
from ontokit.ontology.conventions import AnnotationConventions
from ontokit.ontology.index import OntologyIndex
from ontokit.ontology.labels import Role
from ontokit.ontology.names import folded
from ontokit.ontology.vocabulary import OK, is_reserved
from ontokit.settings import Settings

_MOST_SYNONYMS = 10  # per source
_LONGEST_SYNONYM = 60
_OPAQUE_ID = re.compile(r"[A-Za-z]+[ _:]\d{6,}")


@dataclass
class Enrichment:
    """What was found: for the learners as it is, and for the graph with its sources."""

    definitions: dict[URIRef, Sense] = field(default_factory=dict)
    synonyms: dict[URIRef, dict[str, Sense]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def applied_to(self, index: OntologyIndex) -> OntologyIndex:
        """The index to learn from. It can hold text that must not be written out."""
        if not self.definitions and not self.synonyms:
            return index
        found = self.definitions
        return replace(
            index,
            definitions=[
                found[iri].text if iri in found else own
                for iri, own in zip(index.iris, index.definitions, strict=True)
            ],
            synonyms=[
                (*own, *self.synonyms.get(iri, ()))
                for iri, own in zip(index.iris, index.synonyms, strict=True)
            ],
        )

    def changes(self, graph: Graph, skip: Collection[URIRef] = ()) -> ChangeSet:
        """A change for each new text about an entity that `graph` declares, unless it is among `skip`."""
        entries = [(iri, Role.DEFINITION, sense.text, sense) for iri, sense in self.definitions.items()]
        entries += [(iri, Role.SYNONYM, *one) for iri, some in self.synonyms.items() for one in some.items()]
        conventions = AnnotationConventions([graph] if entries else [])
        changes = []
        for iri, role, text, sense in entries:
            if sense.may_be_written and iri not in skip and (iri, RDF.type, None) in graph:
                triples = conventions.annotate(iri, role, text)
                # SKOS expects a language, even where the labels have none.
                if triples[0][1] in (SKOS.definition, SKOS.altLabel):
                    triples = conventions.annotate(iri, role, Literal(text, lang=sense.language))
                if (main := triples[0]) not in graph:
                    if isinstance(main[2], Literal) and not is_reserved(URIRef(str(main[1]))):
                        triples.append((main[1], RDF.type, OWL.AnnotationProperty))
                    changes.append(Change.of([*triples, *annotation_triples(main, _credit(sense))]))
        return ChangeSet.of(changes)


def _credit(sense: Sense) -> Iterator[tuple[URIRef, Literal]]:
    yield OK.sourceName, Literal(plain(sense.source))
    if sense.url:
        yield DCTERMS.source, Literal(plain(sense.url).replace(" ", "%20"), datatype=XSD.anyURI)
    if sense.licence:
        yield DCTERMS.license, Literal(sense.licence)
    if sense.llm:
        yield OK.writtenByLlm, Literal(sense.llm)
    if sense.is_excerpt:
        yield OK.excerpt, Literal(True)


def enrich_index(
    index: OntologyIndex,
    settings: Settings,
    definitions: Mapping[str, str] | None = None,
    *,
    llm: LlmClient | None = None,
    only: Iterable[int] | None = None,
) -> Enrichment:
    """Seek definitions and synonyms for the entities numbered in `only`, or for all."""
    check_settings(settings, llm)
    if not (definitions or settings.enrichment.sources or settings.enrichment.synonyms):
        return Enrichment()
    ids = [
        n for n in (range(len(index.iris)) if only is None else sorted(only)) if not index.is_deprecated[n]
    ]
    miner = _Miner(index, settings, llm)
    miner.seek_definitions(ids, definitions or {})
    miner.seek_synonyms(ids)
    miner.found.notes += miner.catalogue.notes
    return miner.found


class _Miner:
    def __init__(self, index: OntologyIndex, settings: Settings, llm: LlmClient | None) -> None:
        self.index, self.settings = index, settings
        self.catalogue = Catalogue(settings, index.names, llm)
        self.chooser = SenseChooser(index.names, Embedder(settings.embedder))
        self.found = Enrichment()

    def seek_definitions(self, ids: list[int], given: Mapping[str, str]) -> None:
        if not given and not self.settings.enrichment.sources:
            return
        index, counts, remarks = self.index, Counter[str](), []
        for source in self.settings.enrichment.chain:
            before = len(ids)
            if source == "graph":
                ids = [n for n in ids if not index.definitions[n]]
            else:
                if source == "file":
                    file = GivenDefinitions(given, index.names)
                    options = file.senses([index.names[n] for n in ids])
                else:
                    options = self.catalogue.open(source, "definition").senses(self._askable(ids))
                chosen = self.chooser.choose(
                    {name: list(self._usable(some)) for name, some in options.items()}
                )
                if source == "file":
                    remarks = file.notes + _skipped(sorted(set(options) - set(chosen)))
                self.found.definitions |= {
                    index.iris[n]: chosen[index.names[n]] for n in ids if index.names[n] in chosen
                }
                ids = [n for n in ids if index.names[n] not in chosen]
            counts[source] = before - len(ids)
        self.found.notes += [f"Definitions: {_listed(counts)}; {len(ids):,} names have none", *remarks]
        if counts["ads"]:
            self.found.notes.append("Text from ADS serves learning only, and is not written out")

    def seek_synonyms(self, ids: list[int]) -> None:
        if not self.settings.enrichment.synonyms:
            return
        index = self.found.applied_to(self.index)
        meanings = {index.names[n]: index.definitions[n] for n in ids if index.definitions[n]}
        # Another entity's name is no synonym: the ontology tells the two apart.
        taken = {folded(name) for names in (index.names, *index.synonyms) for name in names}
        offers: dict[str, dict[str, tuple[str, Sense, str]]] = defaultdict(dict)
        for source in dict.fromkeys(self.settings.enrichment.synonyms):
            options = self.catalogue.open(source, "synonyms").senses(self._askable(ids))
            options = {name: some for name, some in options.items() if any(one.synonyms for one in some)}
            for name, sense in self.chooser.choose(options, meanings).items():
                fitting = [text for text in map(plain, sense.synonyms) if _may_stand_for(text, name, taken)]
                for text in fitting[:_MOST_SYNONYMS]:
                    offers[name].setdefault(folded(text), (text, sense, source))
        counts = Counter[str]()
        for n in ids:
            for text, sense, source in offers.get(index.names[n], {}).values():
                self.found.synonyms.setdefault(index.iris[n], {})[text] = sense
                counts[source] += 1
        self.found.notes.append(f"Synonyms: {_listed(counts)}")

    def _askable(self, ids: list[int]) -> list[str]:
        """An id that stands in for a missing label means nothing to a dictionary."""
        return sorted({self.index.names[n] for n in ids if not _OPAQUE_ID.fullmatch(self.index.names[n])})

    def _usable(self, senses: list[Sense]) -> Iterator[Sense]:
        for sense in senses:
            if sentence := defining_sentence(sense.text, sense.language or self.settings.language):
                yield replace(sense, text=sentence, is_excerpt=sentence != plain(sense.text))


def _may_stand_for(synonym: str, name: str, taken: set[str]) -> bool:
    is_plural = folded(synonym).removesuffix("s") == folded(name).removesuffix("s")
    is_new = folded(synonym) not in taken and not is_plural
    is_a_name = any(map(str.isalpha, synonym)) and len(synonym) <= _LONGEST_SYNONYM
    return is_new and is_a_name and numbers_in(name) in (set(), numbers_in(synonym))


def numbers_in(name: str) -> set[int]:
    """The numbers that stand as words, in Arabic or Roman numerals."""
    numbers = set()
    for text in re.findall(r"\b(\d{1,9}|[IVX]+)[A-Ca-c]?\b", name):
        with suppress(roman.InvalidRomanNumeralError):
            numbers.add(int(text) if text.isdigit() else roman.fromRoman(text))
    return numbers


def _listed(counts: Counter[str]) -> str:
    return ", ".join(f"{count:,} from {source}" for source, count in counts.items() if count) or "none found"


def _skipped(names: list[str]) -> list[str]:
    shown = ", ".join(map(repr, names[:3])) + (", ..." if names[3:] else "")
    return [f"Given definitions skipped as placeholders or stubs: {len(names):,} ({shown})"] if names else []
