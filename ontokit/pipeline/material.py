"""The ontology that a run grows, and what INPUT asks of it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from rdflib import OWL, PROV, RDF, RDFS, Graph, URIRef

from ontokit.ontology import lists
from ontokit.ontology.exact_text import ExactTexts, RowId
from ontokit.ontology.lists import is_made_from_names
from ontokit.ontology.modelling import USUAL_NAMES
from ontokit.ontology.names import Kind
from ontokit.ontology.vocabulary import OK, is_reserved
from ontokit.pipeline.adopting import Adopter
from ontokit.pipeline.matching import Match
from ontokit.pipeline.provenance import was_made_from_lists
from ontokit.pipeline.snapshot import Snapshot


@dataclass
class Asked:
    """What INPUT holds, in the output's IRIs."""

    names: dict[URIRef, str] = field(default_factory=dict)  # of its lists and rows, as they were spelled
    listed: set[URIRef] = field(default_factory=set)  # those of them that stood without an answer
    term_rows: list[tuple[RowId | None, str, URIRef]] = field(default_factory=list)
    own: set[URIRef] = field(default_factory=set)  # the entities of its ontologies, imported ones aside
    listed_relations: dict[URIRef, str] = field(default_factory=dict)
    row_relations: dict[URIRef, str] = field(default_factory=dict)  # those that have example rows
    has_taxonomy_rows: bool = False
    is_scoped: bool = False  # it comes with separate examples, to which its classes are not linked
    matches: dict[str, Match] = field(default_factory=dict)
    deprecated_parents: set[str] = field(default_factory=set)  # or types


@dataclass
class Material:
    """The output, as far as it has grown."""

    graph: Graph
    adopter: Adopter
    base: str  # where the run is described
    module: URIRef  # the ontology IRI of the additions, when they are written alone
    imports: Graph
    unresolved: list[str]
    import_files: list[Path]
    host: Snapshot | None  # the ontology that grows, as it was given; None if there is none
    ontologies: list[Graph]  # that one, all others that were given, and the imports
    extended: set[URIRef]  # what --extend and its imports already had
    is_module: bool = False  # only the additions will be written
    other_modules: list[Path] = field(default_factory=list)  # not imported yet; their ids are left to them
    asked: Asked = field(default_factory=Asked)
    outsiders: set[URIRef] = field(default_factory=set)  # examples and --types, to which no class is linked

    @property
    def graphs(self) -> list[Graph]:
        return [self.graph, self.imports]

    @property
    def is_from_lists(self) -> bool:
        return self.host is None

    @property
    def original(self) -> list[Graph] | None:
        """What may have faults that are not this run's doing; None for all that was given."""
        return None if self.is_from_lists else self.ontologies

    @property
    def new_entities(self) -> list[URIRef]:
        """The classes and individuals that this run introduced, or else those that earlier runs did."""
        if self.adopter.new:
            return [iri for (kind, _), iri in self.adopter.new.items() if kind is not Kind.RELATION]
        runs = self.graph.subjects(OK.software)
        made = {node for run in runs for node in self.graph.subjects(PROV.wasGeneratedBy, run)}
        entities = sorted(node for node in made if isinstance(node, URIRef))
        if entities or not was_made_from_lists(self.graph):
            return entities
        kinds = self.adopter.matcher.kinds.items()
        return sorted(
            i for i, kind in kinds if kind is not Kind.RELATION and (i, RDFS.label, None) in self.graph
        )

    def declares(self, entity: URIRef, kind: URIRef) -> bool:
        return any((entity, RDF.type, kind) in graph for graph in self.graphs)

    def take_questions(self, source: Graph, *, as_terms: bool = False, is_mined: bool = False) -> None:
        """Add one of INPUT's lists."""
        iris = self.adopter.adopt(source, as_terms=as_terms, describes_known=not is_mined)
        note_questions(self, source, iris, as_terms)


def note_questions(material: Material, source: Graph, iris: dict[URIRef, URIRef], as_terms: bool) -> None:
    asked, adopter = material.asked, material.adopter
    examples, names = lists.example_only(source), lists.names_of(source)
    for node, iri in iris.items():
        if node in examples:
            material.outsiders.add(iri)
        elif node in names:
            asked.names.setdefault(iri, names[node])
            # A parent or a type is expected to be there already, unlike the name that a row is about.
            if (match := adopter.matches.get((id(source), node))) and _is_row_subject(source, node):
                asked.matches[match.name] = match
            elif match and match.is_deprecated and _is_parent_or_type(source, node):
                asked.deprecated_parents.add(match.label)
    material.outsiders -= asked.names.keys()
    asked.is_scoped |= bool(examples) or (None, OK.listedInTrain, None) in source
    terms, classes = lists.listed_terms(source), lists.listed_classes(source)
    asked.listed.update(iris[node] for node in (*terms, *classes) if node in iris)
    exact = ExactTexts(source)
    for node in [*terms, *(classes if as_terms else ())]:
        if node in iris:
            row_ids: Sequence[RowId | None] = exact.ids(node)
            asked.term_rows += [(row_id, names.get(node, ""), iris[node]) for row_id in row_ids or [None]]
    if is_made_from_names(source):
        note_rows(material, source)
        note_relations(asked.listed_relations, adopter, (r.name for r in lists.listed_relations(source)))


def _is_row_subject(source: Graph, node: URIRef) -> bool:
    has_type = any(
        isinstance(kind, URIRef) and not is_reserved(kind) for kind in source.objects(node, RDF.type)
    )
    has_parent = any(isinstance(parent, URIRef) for parent in source.objects(node, RDFS.subClassOf))
    return has_type or has_parent or (node, OK.listed, None) in source


def _is_parent_or_type(source: Graph, node: URIRef) -> bool:
    return (None, RDFS.subClassOf, node) in source or (None, RDF.type, node) in source


def note_rows(material: Material, source: Graph) -> None:
    material.asked.has_taxonomy_rows |= has_taxonomy_rows(source)
    note_relations(material.asked.row_relations, material.adopter, row_relations(source))


def note_relations(relations: dict[URIRef, str], adopter: Adopter, names: Iterable[str]) -> None:
    for name in names:
        relations.setdefault(adopter.relation(name), name)


def has_taxonomy_rows(source: Graph) -> bool:
    return any(isinstance(parent, URIRef) for parent in source.objects(None, RDFS.subClassOf))


def row_relations(source: Graph) -> list[str]:
    """The names of the relations that a list has rows of."""
    exact = ExactTexts(source)
    declared = (n for k in (OWL.ObjectProperty, OWL.AnnotationProperty) for n in source.subjects(RDF.type, k))
    names = USUAL_NAMES | {n: name for n in declared for name in exact.values(n, RDFS.label)}
    return sorted(
        name
        for node, name in names.items()
        if (None, node, None) in source or (None, OWL.onProperty, node) in source
    )
