"""Published ontologies, in every syntax, grow without losing a triple or gaining a fault."""

import re

import numpy as np
import pytest
from rdflib import OWL, RDFS, SKOS

import ontokit
import ontokit.learning
from ontokit.arrays import as_pairs
from ontokit.formats.rdf import imports_of
from ontokit.learning import Ranking, Shortlist

# Each file, and how the IRI of its new class "odd new thing" must end.
FILES = {
    "DO_cancer_slim.obo": r"/obo/DOID_\d{7}",
    "bfo.owl": "#OddNewThing",
    "cultural-places-skos.ttl": "/cultural-interest-places/OddNewThing",
    "foodon-wine.ofn": r"/obo/FOODON_\d{8}",
    "gistCore.ttl": "/gist/OddNewThing",
    "lexinfo-3.0.owl": "/lexinfo#OddNewThing",
    "matonto-release.ttl": "/matonto#OddNewThing",
    "oeo-social.omn": r"/oeo/OEO_\d{8}",
    "pizza-functional.owl": "/pizza.owl#OddNewThing",
    "pizza-owlxml.owl": "/pizza.owl#OddNewThing",
    "pizza.owl": "/pizza.owl#OddNewThing",
    "schemaorg-28.1.ttl": "schema.org/OddNewThing",
    "sweet/src/sweetAll.ttl": "sweetontology.net/.*OddNewThing",
    "swo/swo-edit.owl": r"/swo/SWO_\d{7}",
    "wine.rdf": "/wine#OddNewThing",
}


def under_the_biggest_class(ranker, index, tasks):
    """Stands in for the learner, which takes minutes on these files and has tests of its own."""
    (task,) = tasks
    parents = task.known[np.isin(task.known[:, 1], task.objects), 1]
    pairs = as_pairs([(subject, np.bincount(parents).argmax()) for subject in task.subjects])
    return [Ranking(task, Shortlist(pairs, np.full(len(pairs), 0.85)), 0.5, "ranker", lambda row: "")]


@pytest.fixture(scope="module")
def grown(shared_data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("grown")
    names = folder / "new.csv"
    names.write_text("name,definition,synonym\nodd new thing,A thing.,novelty\nH₂O <ice> & 100%,,\n", "utf-8")
    results = {}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ontokit.learning.Ranker, "fit", lambda ranker, *_: ranker)
        patch.setattr(ontokit.learning.Ranker, "rank", under_the_biggest_class)
        for number, name in enumerate(FILES):
            source, output = shared_data / "ontologies" / name, folder / f"{number}.owl"
            settings = ontokit.Settings(effort="fast", reasoner_timeout=0.01)
            result = ontokit.learn(names, extend=source, settings=settings, outputs=ontokit.Outputs(output))
            results[name] = source, output, result
    return results


@pytest.mark.parametrize("name", FILES)
def test_every_triple_is_kept_and_the_names_are_placed(name, grown):
    source, output, result = grown[name]
    given, written = ontokit.read(source), ontokit.read(output)
    assert set(given) <= set(result.graph)
    assert len(written) == len(result.graph)
    assert set(written.objects(None, OWL.imports)) == set(given.objects(None, OWL.imports))
    (new,) = (node for node, label in written.subject_objects(RDFS.label) if str(label) == "odd new thing")
    assert re.search(FILES[name] + "$", new)
    assert (new, SKOS.broader if "skos" in name else RDFS.subClassOf, None) in written
    assert not any((new, None, None) in graph for graph in (given, imports_of(given).graph))
    assert not [f for f in result.validation.findings if f.is_violation and not f.in_input]


def test_the_owl_api_finds_nothing_new(grown, owlapi_findings):
    def kinds(findings):
        """Less the axiom that each was met in, whose blank nodes and ontology id differ between files."""
        return {re.sub(r"_:\S+|\d+", "", finding.split(" [")[0]) for finding in findings}

    found = owlapi_findings(*(file for source, output, _ in grown.values() for file in (source, output)))
    new = {
        name: kinds(after) - kinds(before)
        for name, before, after in zip(FILES, found[::2], found[1::2], strict=True)
    }
    assert new == {name: set() for name in FILES}
