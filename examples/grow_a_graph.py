"""Place two new classes in an ontology that is held as an rdflib.Graph."""

from pathlib import Path

from rdflib import OWL, RDF, RDFS, Literal, URIRef

import ontokit

graph = ontokit.read(Path(__file__).parent.parent / "ontologies" / "instruments.ttl")
for name in ("bass saxophone", "steel drum"):
    new = URIRef("https://example.org/instruments/" + name.replace(" ", "-"))
    graph.add((new, RDF.type, OWL.Class))
    graph.add((new, RDFS.label, Literal(name, lang="en")))

result = ontokit.learn(graph, effort="fast")

for suggestion in result.suggestions:
    if suggestion.status is ontokit.Status.ADDED:
        print(
            f"{suggestion.subject_label} is a kind of {suggestion.object_label} ({suggestion.confidence:.2f})"
        )
print("Checks", result.validation.verdict)
