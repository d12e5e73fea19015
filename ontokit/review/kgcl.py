"""Writes changes as commands of KGCL, the Knowledge Graph Change Language, one to a line.

KGCL has commands for nodes, definitions, synonyms and edges. It has none for the annotations of an axiom, so
confidences are not written, and its quoted texts can hold neither an apostrophe nor a line break.
"""

from collections.abc import Iterator, Sequence

from rdflib import OWL, RDF, Graph, Literal, URIRef

from ontokit.files import PathLike, atomic
from ontokit.ontology.axioms import Link
from ontokit.ontology.changes import ChangeSet
from ontokit.ontology.curies import obo_id, shorten
from ontokit.ontology.exact_text import writable
from ontokit.ontology.labels import Labels, Role, text_roles
from ontokit.ontology.vocabulary import OBO, SKOS_XL
from ontokit.review.statements import left_out, statements_in

_Text = tuple[URIRef, Role, Literal]

_SCOPES = {
    Role.SYNONYM: "exact",
    Role.BROAD_SYNONYM: "broad",
    Role.NARROW_SYNONYM: "narrow",
    Role.RELATED_SYNONYM: "related",
}


def write_kgcl(
    path: PathLike, graph: Graph, changes: ChangeSet, *, imports: Sequence[Graph] = (), language: str = "en"
) -> list[str]:
    """Write `changes` as KGCL: new entities and their texts, then edges to delete, then edges to create.

    Args:
        path: The file to write.
        graph: The ontology after the changes.
        changes: Such as `Result.changes`.
        imports: What the ontology imports.
        language: Of the label that a new node is created with, if it has several.

    Returns:
        A line for the user about whatever KGCL could not say.

    Raises:
        OutputError: The file cannot be written.

    Example:
        >>> from pathlib import Path
        >>> from rdflib import RDFS
        >>> from ontokit.ontology.changes import Change
        >>> link = (OBO.ENVO_0002, RDFS.subClassOf, OBO.ENVO_0001)
        >>> write_kgcl("changes.kgcl", Graph(), ChangeSet.of([Change.of(removed=[link])]))
        []
        >>> Path("changes.kgcl").read_text()
        'delete edge ENVO:0002 rdfs:subClassOf ENVO:0001\\n'
    """
    added, removed = statements_in(changes.added, graph), statements_in(changes.removed, graph)
    graphs = [graph, *imports]
    roles = {iri: role for role, iris in text_roles(graphs).items() for iri in iris}
    texts = [
        (entity, roles[annotation], text) for entity, annotation, text in added.texts if annotation in roles
    ]
    edges = []
    for link, _ in added.links.values():
        if link.predicate in roles:  # a text on a node of its own
            held = graph.objects(link.object, SKOS_XL.literalForm)
            texts += [
                (link.subject, roles[link.predicate], text) for text in held if isinstance(text, Literal)
            ]
        elif link.object not in SKOS_XL and _is_edge(link, graphs):
            edges.append(link)
    lines = [
        *_nodes(added.declared, texts, Labels(graphs, language)),
        *_descriptions(texts),
        *(f"delete edge {_edge(axiom.link)}" for axiom in removed.links.values()),
        *(f"create edge {_edge(link)}" for link in edges),
    ]
    with atomic(path) as scratch:
        scratch.write_bytes("".join(f"{line}\n" for line in dict.fromkeys(lines)).encode())
    notes = left_out(added.others + removed.others + len(removed.texts), "what KGCL has no command for", path)
    if count := sum("'" in text for _, _, text in texts):
        notes.append(
            f"KGCL cannot quote an apostrophe, so {path} has \u2019 in its place. Texts affected: {count:,}"
        )
    return notes


def _is_edge(link: Link, graphs: Sequence[Graph]) -> bool:
    """An annotation is one only between entities of one kind: a class's creator is no node."""
    subject, predicate, value = (
        {kind for graph in graphs for kind in graph.objects(end, RDF.type)} for end in link
    )
    return OWL.AnnotationProperty not in predicate or not subject.isdisjoint(value)


def _nodes(declared: Sequence[URIRef], texts: Sequence[_Text], labels: Labels) -> Iterator[str]:
    """An entity that is only used gets declared too, but gains no label."""
    tags = {(entity, str(text)): _tag(text) for entity, role, text in texts if role is Role.LABEL}
    labelled = {entity for entity, _ in tags}
    for entity in filter(labelled.__contains__, declared):
        yield f"create node {_id(entity)} {_quoted(labels[entity])}{tags.get((entity, labels[entity]), '')}"


def _descriptions(texts: Sequence[_Text]) -> Iterator[str]:
    for entity, role, text in texts:
        if role is Role.DEFINITION:
            yield f"add definition {_quoted(text)} to {_id(entity)}"
        elif role in _SCOPES:
            yield f"create {_SCOPES[role]} synonym {_quoted(text)}{_tag(text)} for {_id(entity)}"


def _edge(link: Link) -> str:
    return " ".join(map(_id, link))


def _id(iri: URIRef) -> str:
    short = (obo_id(iri) if iri in OBO else None) or shorten(iri)
    return f"<{iri}>" if short == str(iri) or short.startswith("obo:") else short


def _tag(text: Literal) -> str:
    return f"@{text.language}" if text.language else ""


def _quoted(text: str) -> str:
    return "'" + " ".join(writable(text).replace("'", "\u2019").split()) + "'"
