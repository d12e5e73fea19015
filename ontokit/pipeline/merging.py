"""Make one ontology of all that was given, and remember what INPUT asks of it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain, count
from pathlib import Path
from urllib.parse import quote

from rdflib import OWL, PROV, RDF, RDFS, Graph, URIRef

from ontokit.formats.rdf import carry_over, imports_of
from ontokit.formats.reading import checked_base, default_base
from ontokit.graph import lists
from ontokit.graph.lists import RowId, base_of, is_made_from_names
from ontokit.graph.names import Kind, local_name
from ontokit.graph.prefixes import bind_prefixes
from ontokit.graph.vocabulary import OK, is_reserved, new_graph
from ontokit.pipeline.adopting import Adopter
from ontokit.pipeline.habits import Minter, minter_for, minter_like, texts_in
from ontokit.pipeline.inputs import Inputs
from ontokit.pipeline.matching import Match, Matcher, entities_of
from ontokit.pipeline.snapshot import Snapshot
from ontokit.settings import Settings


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
    asked: Asked = field(default_factory=Asked)
    outsiders: set[URIRef] = field(default_factory=set)  # examples and --types, to which no class is linked

    @property
    def graphs(self) -> list[Graph]:
        return [self.graph, self.imports]

    @property
    def is_from_lists(self) -> bool:
        return self.host is None

    @property
    def new_entities(self) -> list[URIRef]:
        """The classes and individuals that this run introduced, or else those that earlier runs did."""
        if self.adopter.new:
            return [iri for (kind, _), iri in self.adopter.new.items() if kind is not Kind.RELATION]
        runs = self.graph.subjects(OK.software)
        made = {node for run in runs for node in self.graph.subjects(PROV.wasGeneratedBy, run)}
        return sorted(node for node in made if isinstance(node, URIRef))

    def take_questions(self, source: Graph, *, as_terms: bool = False, is_mined: bool = False) -> None:
        """Add one of INPUT's lists."""
        iris = self.adopter.adopt(source, as_terms=as_terms, describes_known=not is_mined)
        _note_questions(self, source, iris, as_terms)


def merge(inputs: Inputs, settings: Settings) -> Material:
    """Grow --extend, or else an ontology among INPUT, or else a new one."""
    ontologies = [graph for graph in inputs.graphs if not is_made_from_names(graph)]
    named = [*inputs.extend, *(graph for graph in inputs.main if not is_made_from_names(graph)), *inputs.main]
    host = named[0]
    base = checked_base(settings.base_iri) if settings.base_iri else base_of(host) or default_base("ontology")
    modelling = {k: v for graph in inputs.graphs for k, v in lists.chosen_modelling(graph).items()}
    graph = _start(host, base, inputs, settings)
    own = entities_of([graph])

    closures = {id(source): imports_of(source) for source in ontologies}
    imports = _united([closure.graph for closure in closures.values()])
    imported = entities_of([imports])
    extended = {*own, *imported} if inputs.extend else set()
    snapshot = Snapshot(graph) if inputs.extend or not is_made_from_names(host) else None
    for source in ontologies:
        if source is not host:
            _add_ontology(graph, source)
            imports -= source  # a module that the host imports, given as INPUT to be reviewed

    matcher = Matcher([graph, imports], settings.language)
    taken = texts_in([graph, imports])
    if is_made_from_names(host) or settings.base_iri:
        minter = Minter(base, taken)
    else:
        habitual = {iri: kind for iri, kind in own.items() if iri not in imported}
        names = {iri: matcher.labels[iri] for iri in habitual}
        minter = minter_for(habitual, names, base, taken) if habitual else minter_like(imported, base, taken)
        base = base if base_of(host) else minter.base
    material = Material(
        graph,
        Adopter(graph, imports, matcher, minter, modelling, settings.language),
        base,
        _module_iri(base, host, inputs.main, imports),
        imports,
        sorted({iri for closure in closures.values() for iri in closure.unresolved}),
        [file for closure in closures.values() for file in closure.files],
        snapshot,
        [source for source in (snapshot, *ontologies, imports) if source is not None and source is not host],
        extended,
    )
    insiders = set(extended)
    for source in inputs.main:
        if is_made_from_names(source):
            material.take_questions(source, as_terms=_are_terms(inputs, settings))
        else:
            entities = own if source is host else entities_of([source])
            material.asked.own |= entities.keys() - entities_of([closures[id(source)].graph]).keys()
            insiders.update(entities, imported)
            listed = [*lists.listed_classes(source), *lists.listed_terms(source)]
            _note_questions(material, source, {iri: iri for iri in listed}, as_terms=False)
    _add_examples(material, inputs)
    material.outsiders -= insiders
    for mark in lists.INPUT_MARKS:
        graph.remove((None, mark, None))
        graph.remove((mark, RDF.type, OWL.AnnotationProperty))
    return material


def _start(host: Graph, base: str, inputs: Inputs, settings: Settings) -> Graph:
    """The graph that becomes the output, holding the ontology to grow if there is one."""
    if is_made_from_names(host):
        graph = new_graph()
        carry_over(host, graph)
        bind_prefixes(graph, [("", base)])
        graph.add((URIRef(base.removesuffix("#")), RDF.type, OWL.Ontology))
        if inputs.extend:
            nothing, modelling = Matcher([], settings.language), lists.chosen_modelling(host)
            Adopter(graph, Graph(), nothing, Minter(base, set()), modelling, settings.language).adopt(host)
        return graph
    if id(host) not in inputs.borrowed:
        return host
    graph = new_graph()
    graph += host
    carry_over(host, graph)
    return graph


def _united(graphs: Sequence[Graph]) -> Graph:
    first, *others = graphs or [new_graph()]
    for other in others:
        first += other
    return first


def _add_ontology(graph: Graph, source: Graph) -> None:
    """A file holds one ontology, so the source's header gives way, and its imports move to the output's."""
    header = min(graph.subjects(RDF.type, OWL.Ontology), key=str, default=None)
    others = set(source.subjects(RDF.type, OWL.Ontology)) - {header} if header else set()
    for subject, predicate, value in source:
        if subject not in others or predicate not in (RDF.type, OWL.imports, OWL.versionIRI):
            graph.add((subject, predicate, value))
        elif predicate == OWL.imports and header and value != header:
            graph.add((header, predicate, value))
    own_prefixes = list(graph.namespaces())
    carry_over(source, graph)
    bind_prefixes(graph, own_prefixes)


def _module_iri(base: str, host: Graph, main: Sequence[Graph], imports: Graph) -> URIRef:
    """Named after INPUT, so that the modules of several lists can be imported side by side."""
    iri = f"{(base_of(host) or base).rstrip('#/')}/additions"
    if main[-1] is not host and (source := (base_of(main[-1]) or "").rstrip("#/")):
        if source.startswith(iri):  # the module itself, under review
            return URIRef(source)
        iri += "/" + quote(local_name(source))
    choices = map(URIRef, chain([iri], (f"{iri}-{number}" for number in count(2))))
    return next(choice for choice in choices if (choice, RDF.type, OWL.Ontology) not in imports)


def _are_terms(inputs: Inputs, settings: Settings) -> bool:
    """A bare list of names holds classes, unless all else says that they are to be typed."""
    if any(lists.listed_terms(graph) for graph in inputs.main):
        return False
    if settings.tasks:
        return settings.tasks == ("types",)
    has_typings = any((None, RDF.type, OWL.NamedIndividual) in graph for graph in inputs.train)
    has_links = any(_row_relations(graph) or _has_taxonomy_rows(graph) for graph in inputs.train)
    return not inputs.relations and bool(inputs.types or (has_typings and not has_links))


def _note_questions(material: Material, source: Graph, iris: dict[URIRef, URIRef], as_terms: bool) -> None:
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
    material.outsiders -= asked.names.keys()
    asked.is_scoped |= bool(examples) or (None, OK.listedInTrain, None) in source
    terms, classes = lists.listed_terms(source), lists.listed_classes(source)
    asked.listed.update(iris[node] for node in (*terms, *classes) if node in iris)
    exact = lists.ExactTexts(source)
    for node in [*terms, *(classes if as_terms else ())]:
        if node in iris:
            row_ids: Sequence[RowId | None] = exact.ids(node)
            asked.term_rows += [(row_id, names.get(node, ""), iris[node]) for row_id in row_ids or [None]]
    if is_made_from_names(source):
        _note_rows(material, source)
        _note_relations(asked.listed_relations, adopter, (r.name for r in lists.listed_relations(source)))


def _is_row_subject(source: Graph, node: URIRef) -> bool:
    has_type = any(
        isinstance(kind, URIRef) and not is_reserved(kind) for kind in source.objects(node, RDF.type)
    )
    has_parent = any(isinstance(parent, URIRef) for parent in source.objects(node, RDFS.subClassOf))
    return has_type or has_parent or (node, OK.listed, None) in source


def _add_examples(material: Material, inputs: Inputs) -> None:
    asked, adopter = material.asked, material.adopter
    asked.is_scoped |= bool(inputs.train) and not inputs.may_link_to_train
    for source in inputs.relations:
        names = [relation.name for relation in lists.listed_relations(source)]
        _note_relations(asked.listed_relations, adopter, names)
    for source in [*inputs.train, *inputs.types]:
        is_example = any(source is graph for graph in inputs.train)
        if is_made_from_names(source):
            entities = set(adopter.adopt(source).values())
            if is_example:
                _note_rows(material, source)
        else:
            entities = set(entities_of([source, material.imports]))
        if not (is_example and inputs.may_link_to_train):
            material.outsiders |= entities - asked.names.keys()


def _note_rows(material: Material, source: Graph) -> None:
    material.asked.has_taxonomy_rows |= _has_taxonomy_rows(source)
    _note_relations(material.asked.row_relations, material.adopter, _row_relations(source))


def _note_relations(relations: dict[URIRef, str], adopter: Adopter, names: Iterable[str]) -> None:
    for name in names:
        relations.setdefault(adopter.relation(name), name)


def _has_taxonomy_rows(source: Graph) -> bool:
    return any(isinstance(parent, URIRef) for parent in source.objects(None, RDFS.subClassOf))


def _row_relations(source: Graph) -> list[str]:
    """The names of the relations that a list has rows of."""
    exact = lists.ExactTexts(source)
    declared = (n for k in (OWL.ObjectProperty, OWL.AnnotationProperty) for n in source.subjects(RDF.type, k))
    names = lists.USUAL_NAMES | {n: name for n in declared for name in exact.values(n, RDFS.label)}
    return sorted(
        name
        for node, name in names.items()
        if (None, node, None) in source or (None, OWL.onProperty, node) in source
    )
