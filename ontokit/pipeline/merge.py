"""Make one ontology of all that was given, and note which entities the run is about.

The ontology that grows is --extend, or else an ontology among INPUT, or else a new one. Other ontologies join
it as they are. Rows become its axioms, in its own IRIs and properties.
"""

from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from pathlib import Path

from rdflib import OWL, RDF, RDFS, Graph, URIRef
from rdflib.term import Node

from ontokit.errors import InputError
from ontokit.formats.dataset import ClassRow, Dataset, TermRow
from ontokit.formats.list_graph import list_prefixes, marks_in
from ontokit.formats.reading import checked_base
from ontokit.formats.resolving import Target
from ontokit.formats.to_graph import ImportedRows, import_rows
from ontokit.learning import propose_classes
from ontokit.ontology.axioms import Triple
from ontokit.ontology.changes import Change, ChangeSet
from ontokit.ontology.conventions import AnnotationConventions
from ontokit.ontology.exact_text import RowId
from ontokit.ontology.lookup import EntityLookup, entities_of
from ontokit.ontology.minting import Minter, NumberingMinter, minter_for
from ontokit.ontology.modelling import USUAL_NAMES, Relation
from ontokit.ontology.names import Kind
from ontokit.ontology.ontology import Ontology, base_of
from ontokit.ontology.vocabulary import is_reserved, new_graph
from ontokit.pipeline.id_ranges import id_range_for, reserve_for_modules
from ontokit.pipeline.inputs import Inputs
from ontokit.pipeline.module import module_iri, module_stem
from ontokit.pipeline.outputs import Outputs
from ontokit.pipeline.remarks import matched_names, remarks_on_input
from ontokit.pipeline.scope import Scope
from ontokit.settings import Settings

Rows = tuple[Dataset, ImportedRows]


@dataclass(frozen=True)
class Merged:
    """The given ontology, the changes that add all other inputs to it, and the outcome."""

    original: Ontology  # empty if none was given to grow
    changes: ChangeSet
    ontology: Ontology
    scope: Scope
    baseline: list[Graph]  # what may have faults that are not this run's doing
    base: str  # where the run is described
    module: URIRef | None  # the ontology IRI of the additions, when they are written alone
    minter: Minter
    conventions: AnnotationConventions
    text_relations: dict[str, URIRef]  # those that documents state, by name
    notes: list[str]


def merge(inputs: Inputs, settings: Settings, outputs: Outputs | None = None) -> Merged:
    """Raises InputError if a row's name or id fits no entity, or several."""
    grows = bool(inputs.extend or inputs.main.ontologies)
    host, base = _host(inputs, settings)
    others = [ontology for ontology in inputs.ontologies if ontology is not host]
    original = _with_all_imports(host, others)
    graphs = [*original.graphs, *(other.graph for other in others)]
    changes = ChangeSet.of([Change.of(removed=marks_in(host.graph))]) if grows else _header(base)
    header = min(host.graph.subjects(RDF.type, OWL.Ontology), key=str, default=None)
    for other in others:
        changes += _joining(other.graph, header if grows else URIRef(base.removesuffix("#")))

    lookup = EntityLookup(graphs, settings.language)
    is_given = host in inputs.ontologies
    id_range = id_range_for(host.path, settings.id_range)
    keeps_base = not is_given or bool(settings.base_iri)
    minter = minter_for(host.graph, original.imports, lookup, base, id_range, keeps_base=keeps_base)
    base = base if base_of(host.graph) else minter.base
    modules = _reserve_for_modules(minter, original, base, outputs) if grows else []
    modelling = {name: way for dataset in inputs.datasets for name, way in dataset.all_modelling().items()}
    target = Target(graphs, lookup, AnnotationConventions(graphs, settings.language), minter, modelling)

    def imported(datasets: Iterable[Dataset], is_users: bool = True) -> list[Rows]:
        return [(dataset, import_rows(dataset, target, is_users=is_users)) for dataset in datasets]

    are_terms = _are_terms(inputs, settings)
    main = imported(_bare_names_as_terms(each) if are_terms else each for each in inputs.main.datasets)
    relations = imported(inputs.relations.datasets)
    train = imported(inputs.train.datasets, is_users=not inputs.is_train_saved)
    types, from_text = imported(inputs.types.datasets), imported(filter(None, [inputs.from_text]), False)
    scope = _scope(inputs, original, target, main + from_text, relations, train, types)
    notes = list(remarks_on_input(main, target, scope, modules, settings.language))
    proposed = imported(_classes_to_choose_from(target, scope, inputs.name))
    if proposed:
        notes.append(
            f"The terms had no types to choose from, so {proposed[0][0].size():,} classes were proposed."
        )
    for _, rows in (*main, *relations, *train, *types, *from_text, *proposed):
        changes += rows.changes

    ontology = original.apply(changes) if changes else original
    return Merged(
        original,
        changes,
        ontology,
        replace(scope, new={iri: kind for (kind, _), iri in target.new.items()}),
        graphs if grows else ontology.graphs,
        base,
        module_iri(base, original, _last_base(inputs, host)) if grows else None,
        minter,
        target.conventions,
        {name: relation.iri for _, rows in from_text for name, relation in rows.relations.items()},
        notes,
    )


def _host(inputs: Inputs, settings: Settings) -> tuple[Ontology, str]:
    """The ontology that grows, and what new IRIs start with unless it has a habit of its own."""
    chosen = checked_base(settings.base_iri) if settings.base_iri else None
    given = inputs.extend or inputs.main
    if given.ontologies:
        return given.ontologies[0], chosen or base_of(given.ontologies[0].graph) or Dataset.base
    base = chosen or given.datasets[0].base
    if not inputs.extend:
        return Ontology(), base
    # Rows that are given as --extend are an ontology that is yet to be built.
    rows = given.datasets[0]
    lookup = EntityLookup([], settings.language)
    target = Target([], lookup, AnnotationConventions(), Minter(base, set()), rows.all_modelling())
    return Ontology().apply(_header(base) + import_rows(rows, target).changes), base


def _header(base: str) -> ChangeSet:
    header = (URIRef(base.removesuffix("#")), RDF.type, OWL.Ontology)
    return ChangeSet.of([Change.of([header])], list_prefixes(base))


def _with_all_imports(host: Ontology, others: Sequence[Ontology]) -> Ontology:
    if not others:
        return host
    everyone, imports = [host, *others], new_graph()
    for ontology in everyone:
        imports += ontology.imports
    for other in others:
        imports -= other.graph  # a module that the host imports, given as INPUT to be reviewed
    return replace(
        host,
        imports=imports,
        import_files=tuple(file for ontology in everyone for file in ontology.import_files),
        unresolved=tuple(sorted({iri for ontology in everyone for iri in ontology.unresolved})),
    )


def _joining(graph: Graph, header: Node | None) -> ChangeSet:
    """A file holds one ontology, so this one's header gives way, and its imports move to the output's."""
    headers = set(graph.subjects(RDF.type, OWL.Ontology)) - {header} if header else set()
    marks = set(marks_in(graph))
    triples: list[Triple] = []
    for subject, predicate, value in (triple for triple in graph if triple not in marks):
        if subject not in headers or predicate not in (RDF.type, OWL.imports, OWL.versionIRI):
            triples.append((subject, predicate, value))
        elif predicate == OWL.imports and header and value != header:
            triples.append((header, predicate, value))
    return ChangeSet.of([Change.of(triples)], {prefix: str(iri) for prefix, iri in graph.namespaces()})


def _reserve_for_modules(
    minter: Minter, original: Ontology, base: str, outputs: Outputs | None
) -> list[Path]:
    """A module leaves alone the ids of the other modules that lie nearby, and that are not imported yet."""
    if not (outputs and outputs.only_new and isinstance(minter, NumberingMinter)):
        return []
    files = [Path(path) for path in (original.path, outputs.ontology) if path is not None]
    stem, folders = module_stem(base, original), {file.parent for file in files}
    return reserve_for_modules(minter, stem, folders, [*files, *original.import_files])


def _last_base(inputs: Inputs, host: Ontology) -> str | None:
    """What a module is named after."""
    lists = [each.base for each in inputs.main.datasets if each.base != base_of(host.graph)]
    bases = [*(base_of(each.graph) for each in inputs.main.ontologies if each is not host), *lists]
    return bases[-1] if bases else None


def _are_terms(inputs: Inputs, settings: Settings) -> bool:
    """A bare list of names holds classes, unless all else says that they are to be typed."""
    if any(not row.types for dataset in inputs.main.datasets for row in dataset.terms):
        return False
    if settings.tasks:
        return settings.tasks == ("types",)
    graphs = [ontology.graph for ontology in inputs.train.ontologies]
    halves = [half for dataset in inputs.train.datasets for half in dataset.halves()]
    has_typings = any(half.terms for half in halves) or any(
        (None, RDF.type, OWL.NamedIndividual) in graph for graph in graphs
    )
    has_links = any(half.links for half in halves) or any(map(_has_links, graphs))
    return not inputs.relations and bool(inputs.types or (has_typings and not has_links))


def _has_links(graph: Graph) -> bool:
    relations = graph.subjects(RDF.type, OWL.ObjectProperty)
    return any((None, predicate, None) in graph for predicate in (RDFS.subClassOf, *relations))


def _bare_names_as_terms(dataset: Dataset) -> Dataset:
    references = {name for (_, name), details in dataset.details.items() if details.is_reference}
    bare = {row.name for row in dataset.classes} - dataset.linked() - references
    dataset = deepcopy(dataset)
    dataset.terms += [TermRow(row.name, None, row.id) for row in dataset.classes if row.name in bare]
    dataset.classes = [row for row in dataset.classes if row.name not in bare]
    dataset.move_descriptions(bare, Kind.CLASS, Kind.INDIVIDUAL)
    return dataset


def _classes_to_choose_from(target: Target, scope: Scope, source: str | None) -> list[Dataset]:
    """For terms that have none."""
    lookup = target.lookup
    live = {iri: kind for iri, kind in lookup.kinds.items() if iri not in lookup.deprecated}
    if Kind.CLASS in {*live.values(), *(kind for kind, _ in target.new)}:
        return []
    terms = {iri: lookup.labels[iri] for iri in scope.own if live.get(iri) is Kind.INDIVIDUAL}
    terms |= {iri: name for _, name, iri in scope.term_rows}
    if not terms:
        return []
    if not (names := propose_classes(sorted(terms.values()))):
        remedy = "List some classes with --types, or give examples with --train."
        raise InputError("the terms have no types to choose from, and suggest none", remedy, path=source)
    return [Dataset(classes=[ClassRow(name) for name in names])]


def _scope(
    inputs: Inputs,
    original: Ontology,
    target: Target,
    main: list[Rows],
    relations: list[Rows],
    train: list[Rows],
    types: list[Rows],
) -> Scope:
    names: dict[URIRef, str] = {}
    for _, rows in main:
        for entity, iri in rows.iris.items():
            if entity not in rows.train_only:
                names.setdefault(iri, rows.labels[entity])
    term_rows = [row for dataset, rows in main for row in _term_rows(dataset, rows)]
    listed = {rows.iris[Kind.CLASS, row.name] for dataset, rows in main for row in dataset.classes}

    extended = set(entities_of(original.graphs)) if inputs.extend else set()
    own = {
        iri
        for ontology in inputs.main.ontologies
        for iri in entities_of([ontology.graph]).keys() - entities_of([ontology.imports]).keys()
    }
    # To these no class is linked, unless INPUT or --extend has them too.
    teachers = (
        [(inputs.types, types)]
        if inputs.may_link_to_train
        else [(inputs.types, types), (inputs.train, train)]
    )
    examples = {rows.iris[entity] for _, rows in main for entity in rows.train_only}
    for given, datasets in teachers:
        examples.update(iri for _, rows in datasets for iri in rows.iris.values())
        examples.update(*(entities_of([each.graph, original.imports]) for each in given.ontologies))
    if examples and inputs.main.ontologies:
        examples -= entities_of([original.imports, *(each.graph for each in inputs.main.ontologies)]).keys()

    halves = [(half, rows) for dataset, rows in main + train for half in dataset.halves()]
    with_examples = {
        rows.relations[link.relation]
        for half, rows in halves
        for link in half.links
        if link.relation and link.relation not in half.stated_relations
    }
    has_train_folder = any(dataset.train and dataset.train.size() for dataset, _ in main)
    return Scope(
        grows=bool(inputs.extend or inputs.main.ontologies),
        hierarchy=target.conventions.hierarchy,
        is_skos=target.conventions.is_skos,
        names=names,
        listed=listed.union(iri for _, _, iri in term_rows),
        term_rows=term_rows,
        matches=matched_names(main),
        new={iri: kind for (kind, _), iri in target.new.items()},
        own=own,
        stubs=_stubs(own, target, original),
        extended=extended,
        training_only=examples - names.keys() - extended,
        listed_relations=_by_iri(
            rows.relations[name]
            for dataset, rows in main + relations
            for name in sorted(dataset.relation_names)
        ),
        row_relations={
            iri: USUAL_NAMES.get(iri, name) if is_reserved(iri) else name
            for iri, name in _by_iri(sorted(with_examples)).items()
        },
        has_taxonomy_rows=any(link.relation is None for half, _ in halves for link in half.links),
        has_separate_examples=has_train_folder or (bool(inputs.train) and not inputs.may_link_to_train),
    )


def _term_rows(dataset: Dataset, rows: ImportedRows) -> Iterator[tuple[RowId | None, str, URIRef]]:
    """A term is asked about once for each id that it has, and once if it has none."""
    asked = dict.fromkeys((row.term, row.id) for row in dataset.terms if not row.types)
    with_ids = {term for term, row_id in asked if row_id is not None}
    for term, row_id in asked:
        if row_id is not None or term not in with_ids:
            yield row_id, rows.labels[Kind.INDIVIDUAL, term], rows.iris[Kind.INDIVIDUAL, term]


def _by_iri(relations: Iterable[Relation]) -> dict[URIRef, str]:
    """Each relation with the first of its names."""
    found: dict[URIRef, str] = {}
    for relation in relations:
        found.setdefault(relation.iri, relation.name)
    return found


def _stubs(own: set[URIRef], target: Target, original: Ontology) -> set[URIRef]:
    """Classes that are described elsewhere, and declared here only because they are mentioned."""
    labelled = target.lookup.labels.all
    if not original.unresolved and 2 * len(labelled) < len(target.lookup.kinds):
        return set()  # it is usual here to have no label
    bare = (iri for iri in own if iri not in labelled)
    return {iri for iri in bare if iri[-3:].isdigit() or not str.startswith(iri, target.minter.base)}
