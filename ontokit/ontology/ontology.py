"""An ontology with what its triples do not say: its imports, and the file that it came from."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from rdflib import OWL, RDF, Graph, URIRef

from ontokit.ontology.axioms import add_triples
from ontokit.ontology.changes import ChangeSet
from ontokit.ontology.curies import bind_prefixes
from ontokit.ontology.vocabulary import new_graph


@dataclass(frozen=True, eq=False)
class Ontology:
    """An ontology and its import closure. Neither graph is ever edited: `apply` gives a new ontology.

    Args:
        graph: Its own triples and prefixes.
        imports: All that it imports, directly or not.
        path: The file that it was read from, if it was.
        syntax: That file's syntax, such as "Turtle".
        import_files: The files that `imports` was read from.
        unresolved: The imported IRIs for which no file was found.

    >>> from ontokit.ontology.changes import Change
    >>> before = Ontology()
    >>> after = before.apply(ChangeSet.of([Change.of([(URIRef("urn:ice"), RDF.type, OWL.Class)])]))
    >>> len(before.graph), len(after.graph)
    (0, 1)
    """

    graph: Graph = field(default_factory=new_graph)
    imports: Graph = field(default_factory=new_graph)
    path: Path | None = None
    syntax: str | None = None
    import_files: tuple[Path, ...] = ()
    unresolved: tuple[str, ...] = ()

    @property
    def graphs(self) -> list[Graph]:
        """Its own graph, then that of its imports."""
        return [self.graph, self.imports]

    def declares(self, entity: URIRef, kind: URIRef) -> bool:
        """Whether it or an import states that `entity` has the type `kind`."""
        return any((entity, RDF.type, kind) in graph for graph in self.graphs)

    def apply(self, changes: ChangeSet) -> "Ontology":
        """A copy with `changes` made. It keeps the path and the syntax, which say where it belongs."""
        graph = new_graph(self.graph.identifier, self.graph.base)
        own = dict(self.graph.namespaces())
        bind_prefixes(
            graph, [*(pair for pair in changes.prefixes.items() if pair[0] not in own), *own.items()]
        )
        add_triples(graph, self.graph)
        graph -= changes.removed
        add_triples(graph, changes.added)
        return replace(self, graph=graph)


def base_of(graph: Graph) -> str | None:
    """What the graph's ontology IRI suggests that new IRIs start with."""
    header = min(map(str, graph.subjects(RDF.type, OWL.Ontology, unique=True)), default="")
    if ":" not in header:
        return None
    return header if header.endswith(("/", "#")) else header + "#"
