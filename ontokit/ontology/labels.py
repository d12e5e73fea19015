"""Labels, definitions and synonyms, in the language asked for."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from rdflib import Graph, Literal, URIRef
from rdflib.term import Node

from ontokit.ontology.names import local_name, spaced
from ontokit.ontology.vocabulary import LABELS


def texts(graphs: Iterable[Graph], properties: Iterable[URIRef], language: str) -> dict[Node, list[str]]:
    """Each node's values, best first: those in `language`, then untagged ones; earlier properties first."""
    graphs = list(graphs)
    wanted = language.lower()
    ranked = defaultdict(set)
    for order, annotation in enumerate(properties):
        for graph in graphs:
            for node, value in graph.subject_objects(annotation):
                if isinstance(value, Literal) and value.strip():
                    tag = (value.language or "").lower()
                    if not tag or tag.split("-")[0] == wanted.split("-")[0]:
                        ranked[node].add((not tag, tag != wanted, order, str(value)))
    return {node: list(dict.fromkeys(row[-1] for row in sorted(rows))) for node, rows in ranked.items()}


def main_language(graphs: Iterable[Graph]) -> str:
    """English, unless another language has over twice as many labels as English and untagged ones."""
    labels = (label for graph in graphs for kind in LABELS for label in graph.objects(None, kind))
    tags = Counter((getattr(label, "language", None) or "en").lower().split("-")[0] for label in labels)
    commonest = max(sorted(tags), key=tags.__getitem__, default="en")
    return commonest if tags[commonest] > 2 * tags["en"] else "en"


class Labels:
    """What to call any IRI: its best label, else its last part split into words."""

    def __init__(self, graphs: Iterable[Graph], language: str = "en") -> None:
        self.all = texts(graphs, LABELS, language)

    def __getitem__(self, node: Node) -> str:
        found = self.all.get(node)
        return found[0] if found else spaced(local_name(str(node))) or str(node)
