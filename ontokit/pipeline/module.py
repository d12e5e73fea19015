"""The additions alone, as an ontology that the user's own can import."""

from rdflib import OWL, RDF, BNode, Graph

from ontokit.errors import OutputError
from ontokit.ontology.lists import INPUT_MARKS
from ontokit.ontology.prefixes import bind_prefixes
from ontokit.ontology.vocabulary import new_graph
from ontokit.pipeline.declaring import declare_uses
from ontokit.pipeline.material import Material


def additions_of(material: Material) -> Graph:
    if material.host is None:
        return material.graph
    require_separable(material)
    module = new_graph()
    bind_prefixes(module, material.graph.namespaces())
    added = list(material.host.added())
    for subject, predicate, value in added:
        module.add((material.module if predicate == OWL.imports else subject, predicate, value))
    module.add((material.module, RDF.type, OWL.Ontology))
    # An editor reads each file on its own, so the module declares what it borrows.
    declare_uses(module, added, material.graphs)
    return module


def require_separable(material: Material) -> None:
    """A module cannot take an axiom out of another file, nor annotate one there."""
    host = material.host
    if host is None:
        return
    touched = (node for node, _, _ in host.added() if isinstance(node, BNode) and (node, None, None) in host)
    removed = (triple for triple in host.removed() if set(triple).isdisjoint(INPUT_MARKS))
    if any(removed) or any(touched):
        raise OutputError(
            "the decisions change axioms of the ontology itself, which a module cannot do",
            "Leave out --only-new, or give the module as INPUT and its ontology as --extend.",
        )
