"""Which entities an ontology has retired, by any of the conventions in use.

`owl:deprecated` decides wherever it stands. Without it, an entity is obsolete if it

- has a flag, a successor or a reason for its retirement (`term replaced by`, `schema:supersededBy`),
- has a status such as "deprecated" or "retired",
- is filed under a class for obsolete terms (`oboInOwl:ObsoleteClass`, `owl:DeprecatedClass`), or
- was relabelled "obsolete ...", or has a definition that opens with "OBSOLETE".

Retiring a term never changes its IRI. So a class such as `:ObsoleteTechnology`, whose IRI has the word too,
is about obsolete things and is itself in use. The same holds for the names of a list.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

from rdflib import DCTERMS, OWL, RDF, RDFS, SDO, SKOS, Graph, Literal, URIRef
from rdflib.term import Node

from ontokit.ontology.axioms import unreviewed_links
from ontokit.ontology.labels import Role, all_labels, annotation_names, statements, text_properties
from ontokit.ontology.names import local_name, squeezed
from ontokit.ontology.vocabulary import CLASS_TYPES, HIERARCHIES, OBO, OBO_IN_OWL

_FLAGS = (OBO.IAO_0100001, OBO.IAO_0000231, OBO_IN_OWL.replacedBy, OBO_IN_OWL.is_obsolete)
# These are also said of documents, products and people, so they count only for classes.
_CLASS_FLAGS = (DCTERMS.isReplacedBy, SDO.supersededBy, URIRef("http://schema.org/supersededBy"))
_STATUSES = (
    URIRef("http://www.w3.org/2003/06/sw-vocab-status/ns#term_status"),
    URIRef("http://www.w3.org/ns/adms#status"),
    URIRef("http://purl.org/ontology/bibo/status"),
    URIRef("http://publications.europa.eu/ontology/euvoc#status"),
)
_BINS = (OBO_IN_OWL.ObsoleteClass, OBO_IN_OWL.ObsoleteProperty, OWL.DeprecatedClass, OWL.DeprecatedProperty)

_WORD = "(?:obsoleted?|deprecated)"
_NOUN = "(?:class|term|concept|entit(?:y|ie))(?:e?s)?"
# These three are matched against names without their spaces.
_FLAG_NAME = re.compile(f"(is)?{_WORD}(since|inversion)?|(is|term)?(replaced|superseded)by")
_STATUS_VALUE = re.compile(f"(status)?({_WORD}|retired|superseded|withdrawn|archaic)({_NOUN})?")
_BIN_NAME = re.compile(f"{_WORD}({_NOUN})?|retired{_NOUN}")
_MARKED_LABEL = re.compile(rf"^\W*{_WORD}[\W_]+\w|(?:[(\[]|[-–,:] ){_WORD}[)\]]?\s*$", re.IGNORECASE)
_MARKED_DEFINITION = re.compile(r"\W*(?:OBSOLETE|DEPRECATED)\b")
_ANY_MARK = re.compile("obsolete|deprecated|retired", re.IGNORECASE)


def deprecated_in(graphs: Iterable[Graph]) -> set[Node]:
    """The obsolete entities of `graphs`: no parents or types for anything new."""
    graphs = list(graphs)
    declared = list(_values(graphs, [OWL.deprecated]))
    classes = {node for graph in graphs for kind in CLASS_TYPES for node in graph.subjects(RDF.type, kind)}
    labels = [(node, text) for node, text in all_labels(graphs) if _ANY_MARK.search(text)]
    implied = {*_flagged(graphs, classes), *_filed(graphs, classes, labels), *_reworded(graphs, labels)}
    return implied - {node for node, _ in declared} | {node for node, flag in declared if _is_true(flag)}


def _values(graphs: Sequence[Graph], properties: Iterable[URIRef]) -> Iterator[tuple[Node, Node]]:
    return (pair for iri in properties for graph in graphs for pair in graph.subject_objects(iri))


def _is_true(flag: Node) -> bool:
    """Curators also write the reason or the date there."""
    return flag.strip().lower() not in ("false", "0", "no", "") if isinstance(flag, Literal) else True


def _flagged(graphs: Sequence[Graph], classes: set[Node]) -> Iterator[Node]:
    names = annotation_names(graphs)
    flags = {*_FLAGS, *_CLASS_FLAGS, *(iri for iri, name in names if _FLAG_NAME.fullmatch(name))}
    stated = [(node, flag, value) for flag in flags for node, value in _values(graphs, [flag])]
    # A successor that was only learned retires nothing.
    learned = set().union(*map(unreviewed_links, graphs)) if stated else set()
    for node, flag, value in stated:
        if (flag in _FLAGS or node in classes) and _is_true(value) and (node, flag, value) not in learned:
            yield node
    statuses = {*_STATUSES, *(iri for iri, name in names if name.endswith("status"))}
    held = [(node, status) for node, status in _values(graphs, statuses) if node in classes]
    retiring = {
        status
        for status in {status for _, status in held}
        for name in (local_name(str(status)), *(t for g in graphs for t in g.objects(status, RDFS.label)))
        if _STATUS_VALUE.fullmatch(squeezed(str(name)))
    }
    yield from (node for node, status in held if status in retiring)


def _filed(graphs: Sequence[Graph], classes: set[Node], labels: list[tuple[Node, Literal]]) -> set[Node]:
    """The classes that obsolete terms are moved under, and all that is below them."""
    names = [*labels, *((node, local_name(str(node))) for node in classes if _ANY_MARK.search(str(node)))]
    # A name from a list, such as "Obsolete Class", is asked about like any other.
    listed = {node for node, name in labels if " " in name and str(node).endswith(name.replace(" ", "_"))}
    bins = {node for node, name in names if _BIN_NAME.fullmatch(squeezed(name)) and _is_top(graphs, node)}
    found: set[Node] = {*_BINS, *(bins & classes) - listed}
    queue = list(found)
    for parent in queue:
        below = {
            node for graph in graphs for up in (*HIERARCHIES, RDF.type) for node in graph.subjects(up, parent)
        }
        below.update(node for graph in graphs for node in graph.objects(parent, SKOS.narrower))
        queue += below - found
        found |= below
    return found


def _is_top(graphs: Sequence[Graph], node: Node) -> bool:
    parents = {parent for graph in graphs for up in HIERARCHIES for parent in graph.objects(node, up)}
    return parents <= {OWL.Thing}


def _reworded(graphs: Sequence[Graph], labels: list[tuple[Node, Literal]]) -> Iterator[Node]:
    for node, label in labels:
        if _MARKED_LABEL.search(label) and not _ANY_MARK.search(local_name(str(node))):
            yield node
    for annotation in text_properties(graphs, Role.DEFINITION):
        yield from (node for node, text in statements(graphs, annotation) if _MARKED_DEFINITION.match(text))
