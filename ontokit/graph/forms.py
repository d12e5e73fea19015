"""How to spell a new link so that it fits the ontology and stays in OWL 2 DL."""

from collections.abc import Sequence

from rdflib import OWL, RDF, Graph, URIRef

from ontokit.graph.axioms import Form, Link
from ontokit.graph.view import View
from ontokit.graph.vocabulary import HIERARCHIES, is_reserved

# For an object property, by whether the subject and the object are classes.
PROPERTY_FORMS = {
    (True, True): Form.SOME,
    (True, False): Form.VALUE,
    (False, True): Form.MEMBER_SOME,
    (False, False): Form.PLAIN,
}


class Forms:
    """`forms[link]` is the form for a link between two entities of `view`, which indexes `graphs`."""

    def __init__(self, view: View, graphs: Sequence[Graph]) -> None:
        self._view, self._graphs = view, graphs
        self._known: dict[tuple[URIRef, bool, bool], Form] = {}

    def __getitem__(self, link: Link) -> Form:
        ids, is_class = self._view.ids, self._view.is_class
        key = (link.predicate, bool(is_class[ids[link.subject]]), bool(is_class[ids[link.object]]))
        if key not in self._known:
            self._known[key] = self._form(*key)
        return self._known[key]

    def _form(self, predicate: URIRef, *are_classes: bool) -> Form:
        if is_reserved(predicate) or predicate in HIERARCHIES:
            return Form.PLAIN
        usual = PROPERTY_FORMS[are_classes[0], are_classes[1]]
        used = self._view.forms.get(predicate, set())
        if used - {Form.PLAIN}:
            return usual
        is_property = any((predicate, RDF.type, OWL.ObjectProperty) in graph for graph in self._graphs)
        # Some ontologies link classes directly, by punning; their own usage wins.
        has_precedent = (self._view.is_class[self._view.stated(predicate)] == are_classes).all(axis=1).any()
        return usual if is_property and not has_precedent else Form.PLAIN
