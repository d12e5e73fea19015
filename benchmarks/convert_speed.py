"""Time `ontokit convert` on a generated RDF/XML ontology against rdflib's parse and serialize.

python benchmarks/convert_speed.py [--classes 50000] [--to owl]
"""

import argparse
import random
import sys
import tempfile
from pathlib import Path

from measuring import ONTOKIT, measure, print_table

RDFLIB_FORMATS = {"owl": "xml", "ttl": "turtle", "nt": "nt", "jsonld": "json-ld"}
RDFLIB_JOB = """import sys, rdflib
graph = rdflib.Graph().parse(sys.argv[1], format="xml")
graph.serialize(sys.argv[2], format=sys.argv[3], encoding="utf-8")"""

BASE = "https://example.org/generated#"
HEADER = f"""<?xml version="1.0"?>
<rdf:RDF xmlns="{BASE}" xmlns:owl="http://www.w3.org/2002/07/owl#"
     xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#">
    <owl:Ontology rdf:about="{BASE[:-1]}"/>
    <owl:AnnotationProperty rdf:about="{BASE}confidence"/>
    <owl:ObjectProperty rdf:about="{BASE}partOf"/>
"""
CLASS = """    <owl:Class rdf:about="{iri}">
        <rdfs:subClassOf rdf:resource="{parent}"/>
        <rdfs:subClassOf>
            <owl:Restriction>
                <owl:onProperty rdf:resource="{base}partOf"/>
                <owl:someValuesFrom rdf:resource="{whole}"/>
            </owl:Restriction>
        </rdfs:subClassOf>
        <rdfs:label xml:lang="en">class {number}</rdfs:label>
        <rdfs:comment>Class {number} is an entity with a definition of ordinary length.</rdfs:comment>
    </owl:Class>
    <owl:Axiom>
        <owl:annotatedSource rdf:resource="{iri}"/>
        <owl:annotatedProperty rdf:resource="http://www.w3.org/2000/01/rdf-schema#subClassOf"/>
        <owl:annotatedTarget rdf:resource="{parent}"/>
        <confidence rdf:datatype="http://www.w3.org/2001/XMLSchema#decimal">{confidence:.3f}</confidence>
    </owl:Axiom>
"""


def generate(path: Path, classes: int) -> None:
    """13 triples a class: a label, a definition, a restriction and an annotated parent."""
    chance = random.Random(0)
    with path.open("w", encoding="utf-8") as file:
        file.write(HEADER)
        for number in range(1, classes + 1):
            iri, parent, whole = (f"{BASE}C{n}" for n in (number, *chance.choices(range(number), k=2)))
            values = {"iri": iri, "parent": parent, "whole": whole, "confidence": chance.random()}
            file.write(CLASS.format(base=BASE, number=number, **values))
        file.write("</rdf:RDF>\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--classes", type=int, default=50_000)
    parser.add_argument("--to", choices=RDFLIB_FORMATS, default="owl")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, "generated.owl"), Path(folder, f"converted.{options.to}")
        generate(source, options.classes)
        ours = measure([*ONTOKIT, "convert", source, "-o", output])
        theirs = measure([sys.executable, "-c", RDFLIB_JOB, source, output, RDFLIB_FORMATS[options.to]])
    rows = [
        (name, *(f"{figure:.1f}" for figure in cost[:3]))
        for name, cost in (("ontokit", ours), ("rdflib", theirs))
    ]
    print_table((f"{options.classes:,} classes to .{options.to}", "Seconds", "CPU seconds", "GB"), rows)


if __name__ == "__main__":
    main()
