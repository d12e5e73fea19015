import json

import pytest
from rdflib import Graph

PREFIXES = """
@prefix : <https://example.org/zoo#> .
@prefix obo: <http://purl.obolibrary.org/obo/> .
@prefix oio: <http://www.geneontology.org/formats/oboInOwl#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix prov: <http://www.w3.org/ns/prov#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
"""

ZOO = """
<https://example.org/zoo> a owl:Ontology .
:Animal a owl:Class ; rdfs:label "animal"@en .
:SeaBird a owl:Class ; rdfs:label "sea bird"@en, "Seevogel"@de ; rdfs:subClassOf :Animal .
:Gull a owl:Class ; rdfs:label "gull"@en ; rdfs:subClassOf :SeaBird ; skos:altLabel "seagull"@en .
:BigCat a owl:Class ; rdfs:label "big cat"@en ; rdfs:subClassOf :Animal .
:Tiger a owl:Class ; rdfs:label "tiger"@en ; rdfs:subClassOf :BigCat .
skos:altLabel a owl:AnnotationProperty .
"""


@pytest.fixture
def save(tmp_path):
    """Write a file: rows as JSON, Turtle after the usual prefixes, anything else as it is."""

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True, parents=True)
        text = content if isinstance(content, str) else json.dumps(content)
        path.write_text(PREFIXES + text if name.endswith(".ttl") else text, "utf-8")
        return path

    return write


@pytest.fixture(scope="session")
def turtle():
    return lambda text: Graph(bind_namespaces="core").parse(data=PREFIXES + text, format="turtle")


@pytest.fixture(scope="session")
def zoo_text():
    return ZOO


@pytest.fixture
def zoo(save):
    return save("zoo.ttl", ZOO)


@pytest.fixture(scope="session")
def merged():
    """The merged ontology, the index and the tasks of a run, with nothing learned."""
    from types import SimpleNamespace

    from ontokit.ontology.index import index_of
    from ontokit.ontology.labels import Labels
    from ontokit.pipeline.inputs import as_list, read_inputs
    from ontokit.pipeline.merge import merge
    from ontokit.pipeline.scope import EntityMasks
    from ontokit.pipeline.tasks import build_tasks
    from ontokit.settings import Settings

    def prepare(main, train=None, extend=None, types=None, relations=None, **options):
        settings = Settings(**options)
        roles = {"main": main, "train": train, "extend": extend, "types": types, "relations": relations}
        sources = {role: as_list(source) for role, source in (roles | {"shapes": None}).items()}
        inputs = read_inputs(sources, None, None, settings)
        merged = merge(inputs, settings)
        ontology = merged.ontology
        index, labels = (
            index_of(ontology.graphs, settings.language),
            Labels(ontology.graphs, settings.language),
        )
        masks = EntityMasks(ontology, merged.scope, index)
        return SimpleNamespace(
            merged=merged,
            graph=ontology.graph,
            index=index,
            masks=masks,
            tasks={task.name: task for task in build_tasks(masks, {}, inputs, settings)},
            new={labels[iri]: iri for iri in merged.scope.new},
            names=lambda ids: {index.names[number] for number in ids},
        )

    return prepare
