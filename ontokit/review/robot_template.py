"""Writes additions as a ROBOT template, for ontologies that are built from tables.

Each statement becomes a cell under the template string for its form, followed by cells for its annotations.
An entity is named by its label only where ROBOT is sure to find it and no other; else by its IRI, which
ROBOT knows inside a class expression only if the entity has a row.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from rdflib import OWL, RDF, RDFS, SKOS, XSD, BNode, Graph, Literal, URIRef
from rdflib.term import Node

from ontokit.errors import OutputError
from ontokit.files import PathLike, atomic, require_writable
from ontokit.ontology.axioms import Axiom, Form, Triple
from ontokit.ontology.changes import ChangeSet
from ontokit.ontology.curies import shorten
from ontokit.ontology.exact_text import writable
from ontokit.ontology.labels import Labels, text_roles
from ontokit.ontology.names import local_name
from ontokit.review.annotations import STRUCTURE, records_of
from ontokit.review.statements import Statements, additions_in, kind_in, left_out, statements_in

_BUILT_IN = {
    RDFS.subClassOf: ("parent", "SC %"),
    RDF.type: ("type", "TI %"),
    OWL.equivalentClass: ("equivalent class", "EC %"),
    OWL.disjointWith: ("disjoint with", "DC %"),
    OWL.sameAs: ("same as", "SI %"),
    OWL.differentFrom: ("different from", "DI %"),
}
_RESTRICTIONS = {Form.SOME: "SC {} some %", Form.VALUE: "SC {} value %", Form.MEMBER_SOME: "TI {} some %"}
_FORMULA = re.compile(r"\s*[=+\-@]")
# A label that ROBOT can substitute into a class expression or a template string.
_PLAIN_LABEL = re.compile(r"""\w[^'"%$=\\|\x00-\x1f]*(?<!\s)""")


class _Column(NamedTuple):
    heading: str
    template: str
    is_link: bool = False
    repeat: int = 0  # an axiom can have several values for one annotation


class _Fact(NamedTuple):
    subject: URIRef
    kind: URIRef
    column: _Column
    cell: str
    notes: tuple[tuple[_Column, str], ...]  # the axiom's annotations


def check_template_output(path: PathLike) -> None:
    if Path(path).suffix.lower() not in (".tsv", ".csv"):
        raise OutputError(
            "is not a file that ROBOT reads as a template", "End it in .tsv or .csv.", path=path
        )
    require_writable(path)


def write_robot_template(
    path: PathLike,
    graph: Graph,
    changes: ChangeSet | None = None,
    *,
    new_entities: Collection[URIRef] = (),
    imports: Sequence[Graph] = (),
    language: str = "en",
) -> list[str]:
    """Write what `changes` add to an ontology as a template for `robot template`.

    Args:
        path: A .tsv or .csv file.
        graph: The ontology after the changes.
        changes: Such as `Result.changes`. Without them, all that finished runs added to `graph` is written:
            the learned axioms, and what is said of `new_entities`.
        new_entities: The entities that those runs introduced.
        imports: What the ontology imports.
        language: Of the labels by which the template names entities.

    Returns:
        A line for the user about whatever a template could not say.

    Raises:
        OutputError: The file cannot be written, or has another extension.

    Example:
        >>> from ontokit.ontology.changes import Change
        >>> link = (URIRef("urn:x:firn"), RDFS.subClassOf, URIRef("urn:x:snow"))
        >>> write_robot_template("additions.csv", Graph(), ChangeSet.of([Change.of([link])]))
        []
        >>> Path("additions.csv").read_text().splitlines()[1:]
        ['ID,TYPE,SC %', 'urn:x:firn,owl:Class,urn:x:snow', 'urn:x:snow,owl:Class,']
    """
    check_template_output(path)
    changes = additions_in(graph, new_entities) if changes is None else changes
    added, removed = statements_in(changes.added, graph), statements_in(changes.removed, graph)
    names = _Names([graph, *imports], added, language)
    facts = {names.text_fact(*triple) for triple in added.texts}
    facts |= {names.link_fact(axiom, triple) for triple, axiom in added.links.items()}
    notes: dict[_Column, set[_Column]] = defaultdict(set)
    for fact in facts:
        notes[fact.column].update(note for note, _ in fact.notes)
    # ROBOT finds entities by the last label column only.
    order = sorted(
        notes, key=lambda c: (c.is_link, c.heading != "label", c.template == names.label_template, c)
    )
    # An annotation's column follows that of the axiom that it annotates.
    layout = [(column, shown) for column in order for shown in (column, *sorted(notes[column]))]
    rows = [
        [str(entity), _type_cell(kind), *(cells.get(column, {}).get(shown, "") for column, shown in layout)]
        for (entity, kind), cells in _packed(facts)
    ]
    for entity in sorted(names.named_by_iri - {fact.subject for fact in facts}):
        rows.append([str(entity), _type_cell(names.kind(entity)), *[""] * len(layout)])
    headings = ["ID", "entity type", *(shown.heading for _, shown in layout)]
    _write(path, [headings, ["ID", "TYPE", *(shown.template for _, shown in layout)], *rows])
    removals = len(removed.texts) + len(removed.links) + removed.others
    return left_out(added.others, "axioms that have no column", path) + left_out(removals, "removals", path)


def _write(path: PathLike, rows: list[list[str]]) -> None:
    """ROBOT reads a backslash as an escape and drops it, so one also keeps a cell from being a formula."""
    separator = "," if Path(path).suffix.lower() == ".csv" else "\t"

    def cell(text: str) -> str:
        text = ("\\" if _FORMULA.match(text) else "") + writable(text).replace("\\", "\\\\").replace(
            '"', '""'
        )
        return f'"{text}"' if re.search(rf'[\\"\r\n{separator}]', text) else text

    text = "".join(separator.join(map(cell, row)) + "\n" for row in rows)
    with atomic(path) as scratch:
        # Without the byte order mark, Excel garbles anything but ASCII.
        scratch.write_bytes(text.encode("ascii" if text.isascii() else "utf-8-sig"))


def _packed(facts: set[_Fact]) -> Iterator[tuple[tuple[URIRef, URIRef], dict[_Column, dict[_Column, str]]]]:
    """A row for each entity, and another whenever it has a second value for a column."""
    for entity, own in groupby(sorted(facts), key=lambda fact: (fact.subject, fact.kind)):
        rows: dict[int, dict[_Column, dict[_Column, str]]] = defaultdict(dict)
        for column, values in groupby(own, key=lambda fact: fact.column):
            for number, fact in enumerate(values):
                rows[number][column] = {column: fact.cell, **dict(fact.notes)}
        yield from ((entity, row) for row in rows.values())


class _Names:
    """Spells statements so that ROBOT finds the entities meant, and notes those that then need a row."""

    def __init__(self, graphs: Sequence[Graph], added: Statements, language: str) -> None:
        self._graphs, self._labels = graphs, Labels(graphs, language)
        self._headings = {iri: str(role) for role, iris in text_roles(graphs).items() for iri in iris}
        new = {(iri, text) for iri, annotation, text in added.texts if annotation == RDFS.label}
        templates = Counter(sorted(_annotation_template(RDFS.label, text) for _, text in new))
        self.label_template = max(templates, key=templates.__getitem__, default="")
        # ROBOT knows the labels of its input, though not those of the input's indirect imports.
        self._findable = {
            (iri, str(text))
            for iri, text in graphs[0].subject_objects(RDFS.label)
            if (iri, text) not in new or _annotation_template(RDFS.label, text) == self.label_template
        }
        # It also finds an entity by the last part of its IRI.
        spellings = {(iri, str(text)) for graph in graphs for iri, text in graph.subject_objects(RDFS.label)}
        spellings |= {(iri, local_name(str(iri))) for graph in graphs for iri in graph.subjects(RDF.type)}
        self._uses = Counter(text for _, text in spellings)
        self.named_by_iri: set[URIRef] = set()

    def kind(self, iri: URIRef) -> URIRef:
        return kind_in(self._graphs, iri)

    def text_fact(self, entity: URIRef, annotation: URIRef, text: Literal) -> _Fact:
        heading = self._headings.get(annotation) or self._labels[annotation]
        column = _Column(heading, _annotation_template(annotation, text))
        return _Fact(entity, self.kind(entity), column, str(text), self._notes((entity, annotation, text)))

    def link_fact(self, axiom: Axiom, triple: Triple) -> _Fact:
        subject, predicate, target = axiom.link
        kind, heading = self.kind(subject), self._labels[predicate]
        if predicate in _BUILT_IN:
            (heading, template), value = _BUILT_IN[predicate], self._reference(target)
            kind = OWL.NamedIndividual if template[1] == "I" else OWL.Class
        elif axiom.form in _RESTRICTIONS:
            template = _RESTRICTIONS[axiom.form].format(f"'{self._reference(predicate)}'")
            value = f"'{self._reference(target)}'"
        elif self.kind(predicate) == OWL.ObjectProperty:
            template, value = f"I {self._reference(predicate)}", self._reference(target)
            kind = kind if kind == SKOS.Concept else OWL.NamedIndividual
        else:
            template, value = f"AI {predicate}", str(target)
        # ROBOT cannot annotate the type of an individual.
        notes = () if template.startswith("TI ") else self._notes(triple)
        return _Fact(subject, kind, _Column(heading, template, True), value, notes)

    def _reference(self, iri: URIRef) -> str:
        label = self._labels[iri]
        if (iri, label) in self._findable and self._uses[label] == 1 and _PLAIN_LABEL.fullmatch(label):
            return label
        self.named_by_iri.add(iri)
        return str(iri)

    def _notes(self, triple: Triple) -> tuple[tuple[_Column, str], ...]:
        """Confidence, method, citation, source, licence: whatever the `owl:Axiom` nodes say."""
        graph, values = self._graphs[0], defaultdict(set)
        for node in records_of(graph, triple):
            for annotation, value in graph.predicate_objects(node):
                if annotation not in STRUCTURE and not isinstance(value, BNode):
                    column = _Column(
                        local_name(str(annotation)), f">{_annotation_template(annotation, value)}"
                    )
                    values[column].add(str(value))
        return tuple(
            (column._replace(repeat=repeat), value)
            for column in sorted(values)
            for repeat, value in enumerate(sorted(values[column]))
        )


def _type_cell(kind: URIRef) -> str:
    return str(kind) if kind == SKOS.Concept else shorten(kind)


def _annotation_template(annotation: Node, value: Node) -> str:
    name = "rdfs:label" if annotation == RDFS.label else str(annotation)
    if not isinstance(value, Literal):
        return f"AI {name}"
    if value.datatype and value.datatype != XSD.string:
        return f"AT {name}^^{shorten(value.datatype)}"
    return f"AL {name}@{value.language}" if value.language else f"A {name}"
