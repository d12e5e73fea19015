"""What enrichment found: for the learners as it is, and for the graph with its sources."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace

from rdflib import DCTERMS, RDF, SKOS, XSD, Graph, Literal, URIRef

from ontokit.enrichment.senses import Sense
from ontokit.enrichment.sentences import plain
from ontokit.ontology.axioms import annotate
from ontokit.ontology.index import OntologyIndex
from ontokit.ontology.vocabulary import OK, declare_annotation_property


@dataclass
class Enrichment:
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

    def write(self, graph: Graph, skip: Collection[URIRef] = ()) -> None:
        """Annotate the entities that `graph` declares, except those of `skip`."""
        entries = [(iri, SKOS.definition, sense.text, sense) for iri, sense in self.definitions.items()]
        entries += [(iri, SKOS.altLabel, *one) for iri, some in self.synonyms.items() for one in some.items()]
        for iri, annotation, text, sense in entries:
            triple = (iri, annotation, Literal(text, lang=sense.language))
            if (
                sense.may_be_written
                and iri not in skip
                and (iri, RDF.type, None) in graph
                and triple not in graph
            ):
                graph.add(triple)
                declare_annotation_property(graph, annotation)
                annotate(graph, triple, _credit(sense))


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
