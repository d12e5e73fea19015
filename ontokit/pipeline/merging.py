"""Make one ontology of all that was given."""

from collections.abc import Sequence
from itertools import chain, count
from pathlib import Path
from urllib.parse import quote

from rdflib import OWL, RDF, Graph, URIRef

from ontokit.errors import InputError
from ontokit.formats.rdf import carry_over, files_of, imports_of
from ontokit.formats.reading import checked_base, default_base
from ontokit.ontology import lists
from ontokit.ontology.lists import base_of, is_made_from_names
from ontokit.ontology.names import local_name
from ontokit.ontology.prefixes import bind_prefixes
from ontokit.ontology.vocabulary import new_graph
from ontokit.pipeline.adopting import Adopter
from ontokit.pipeline.habits import Minter, NumberingMinter, minter_for, minter_like, texts_in
from ontokit.pipeline.inputs import Inputs
from ontokit.pipeline.matching import Matcher, entities_of
from ontokit.pipeline.material import (
    Material,
    has_taxonomy_rows,
    note_questions,
    note_relations,
    note_rows,
    row_relations,
)
from ontokit.pipeline.numbering import reserve_for_modules
from ontokit.pipeline.outputs import Outputs
from ontokit.pipeline.snapshot import Snapshot
from ontokit.settings import Settings


def merge(inputs: Inputs, settings: Settings, outputs: Outputs | None = None) -> Material:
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
        is_module=bool(outputs and outputs.only_new and snapshot is not None),
    )
    if material.is_module and isinstance(minter, NumberingMinter):
        files = [*files_of(host), *([Path(outputs.ontology)] if outputs and outputs.ontology else [])]
        material.other_modules = reserve_for_modules(
            minter, _module_stem(base, host), {file.parent for file in files}, files + material.import_files
        )
    insiders = set(extended)
    for source in inputs.main:
        if is_made_from_names(source):
            try:
                material.take_questions(source, as_terms=_are_terms(inputs, settings))
            except InputError as error:
                raise InputError(str(error), path=inputs.name) from None
        else:
            entities = own if source is host else entities_of([source])
            material.asked.own |= entities.keys() - entities_of([closures[id(source)].graph]).keys()
            insiders.update(entities, imported)
            listed = [*lists.listed_classes(source), *lists.listed_terms(source)]
            note_questions(material, source, {iri: iri for iri in listed}, as_terms=False)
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


def _module_stem(base: str, host: Graph) -> str:
    return f"{(base_of(host) or base).rstrip('#/')}/additions"


def _module_iri(base: str, host: Graph, main: Sequence[Graph], imports: Graph) -> URIRef:
    """Named after INPUT, so that the modules of several lists can be imported side by side."""
    iri = _module_stem(base, host)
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
    has_links = any(row_relations(graph) or has_taxonomy_rows(graph) for graph in inputs.train)
    return not inputs.relations and bool(inputs.types or (has_typings and not has_links))


def _add_examples(material: Material, inputs: Inputs) -> None:
    asked, adopter = material.asked, material.adopter
    asked.is_scoped |= bool(inputs.train) and not inputs.may_link_to_train
    for source in inputs.relations:
        names = [relation.name for relation in lists.listed_relations(source)]
        note_relations(asked.listed_relations, adopter, names)
    for source in [*inputs.train, *inputs.types]:
        is_example = any(source is graph for graph in inputs.train)
        if is_made_from_names(source):
            entities = set(adopter.adopt(source).values())
            if is_example:
                note_rows(material, source)
        else:
            entities = set(entities_of([source, material.imports]))
        if not (is_example and inputs.may_link_to_train):
            material.outsiders |= entities - asked.names.keys()
