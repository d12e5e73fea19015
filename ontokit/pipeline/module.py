"""The additions alone, as an ontology that the user's own can import."""

from itertools import chain, count
from urllib.parse import quote

from rdflib import OWL, RDF, BNode, Graph, URIRef

from ontokit.errors import OutputError
from ontokit.formats.list_graph import marks_in
from ontokit.ontology.changes import ChangeSet
from ontokit.ontology.curies import bind_prefixes
from ontokit.ontology.declarations import declarations_for
from ontokit.ontology.names import local_name
from ontokit.ontology.ontology import Ontology, base_of
from ontokit.ontology.vocabulary import new_graph


def module_stem(base: str, ontology: Ontology) -> str:
    """What the IRIs of an ontology's modules start with."""
    return f"{(base_of(ontology.graph) or base).rstrip('#/')}/additions"


def module_iri(base: str, ontology: Ontology, input_base: str | None) -> URIRef:
    """Named after INPUT, so that the modules of several lists can be imported side by side."""
    iri = module_stem(base, ontology)
    if source := (input_base or "").rstrip("#/"):
        if source.startswith(iri):  # the module itself, under review
            return URIRef(source)
        iri += "/" + quote(local_name(source))
    choices = map(URIRef, chain([iri], (f"{iri}-{number}" for number in count(2))))
    return next(choice for choice in choices if (choice, RDF.type, OWL.Ontology) not in ontology.imports)


def module_of(changes: ChangeSet, iri: URIRef, grown: Ontology) -> Graph:
    """What `changes` add, under the ontology IRI `iri`."""
    module = new_graph()
    bind_prefixes(module, grown.graph.namespaces())
    module += (
        (iri if link == OWL.imports else subject, link, value) for subject, link, value in changes.added
    )
    module.add((iri, RDF.type, OWL.Ontology))
    # An editor reads each file on its own, so the module declares what it borrows.
    module += declarations_for(changes.added, grown.graphs)
    return module


def require_separable(changes: ChangeSet, original: Graph) -> None:
    """A module cannot take an axiom out of another file, nor annotate one there."""
    changes = changes.against(original)
    nodes = {node for node, _, _ in changes.added if isinstance(node, BNode)}
    if set(changes.removed).difference(marks_in(original)) or any((n, None, None) in original for n in nodes):
        raise OutputError(
            "the decisions change axioms of the ontology itself, which a module cannot do",
            "Leave out --only-new, or give the module as INPUT and its ontology as --extend.",
        )
