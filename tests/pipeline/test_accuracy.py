"""Floors under the accuracy on the project's own examples. The keys are model-labelled.

They judge each name's best candidate, whatever becomes of it, and are set a little below what is measured.
"""

import pytest
from rdflib import RDF, RDFS

import ontokit


def key(text):
    return {
        name: answers.split("|") for name, answers in (row.strip().split(": ") for row in text.split(";"))
    }


INSTRUMENTS = key("""baritone saxophone: saxophone; bass trombone: trombone; twelve-string guitar: guitar;
    button accordion: accordion; chromatic harmonica: harmonica; splash cymbal: cymbal; talking drum: drum;
    modular synthesizer: synthesizer; contrabassoon: bassoon; flugelhorn: brass instrument;
    vibraphone: mallet instrument; ukulele: plucked string instrument|lute; sousaphone: tuba""")

PARENTS = key("""annular solar eclipse: solar eclipse; barium star: chemically peculiar star;
    barred spiral galaxy: spiral galaxy; blazar: active galaxy|quasar; blue supergiant star: supergiant star;
    circumbinary exoplanet: exoplanet; dark nebula: nebula; echelle spectrograph: spectrograph;
    flyby probe: space probe; gamma-ray telescope: telescope; globular cluster: star cluster;
    high-mass X-ray binary: X-ray binary; ice giant: giant planet; lava planet: rocky planet;
    lenticular galaxy: galaxy; lunar rover: rover; Mars lander: lander; millisecond pulsar: pulsar;
    Mira variable: pulsating variable star; neutrino detector: detector; orange giant star: giant star;
    partial lunar eclipse: lunar eclipse; rotating variable star: variable star;
    shepherd moon: natural satellite; stellar flare: flare; stony asteroid: asteroid; sungrazing comet: comet;
    superluminous supernova: supernova; supermassive black hole: black hole; Trojan asteroid: asteroid;
    ultra-faint dwarf galaxy: dwarf galaxy; Venus orbiter: orbiter; visual binary: binary star""")

# The term's broad kind counts, and so does the narrower one that is given beside it.
TYPES = key("""109P/Swift–Tuttle: comet|periodic comet; 16 Psyche: asteroid|metallic asteroid;
    99942 Apophis: asteroid|near-Earth asteroid; Beta Pictoris: star;
    Butterfly Cluster: star cluster|open cluster; Callisto: natural satellite|icy moon;
    Comet McNaught: comet|long-period comet; Crab Pulsar: pulsar; Deimos: natural satellite;
    Draconids: meteor shower; Geminids: meteor shower; Gliese 876: star|red dwarf star;
    HD 189733 b: exoplanet|hot Jupiter; Helix Nebula: nebula|planetary nebula;
    Horsehead Nebula: nebula|dark nebula; James Webb Space Telescope: telescope|space telescope;
    Kapteyn's Star: star; Kepler's Supernova: supernova; Kepler-452b: exoplanet;
    Lunokhod 2: rover|lunar rover; PSR J0740+6620: pulsar|millisecond pulsar;
    Perseverance: rover|Mars rover; Pioneer 11: space probe; Proxima Centauri: star|red dwarf star;
    SN 2023ixf: supernova; Small Magellanic Cloud: galaxy|dwarf galaxy;
    Sombrero Galaxy: galaxy|spiral galaxy; Voyager 2: space probe; WASP-39b: exoplanet|hot Jupiter""")


def hit_rate(result, predicate, answers):
    rows = sorted(
        (row for row in result.suggestions if row.predicate == predicate), key=lambda r: r.confidence
    )
    best = {row.subject_label: row.object_label for row in rows if row.status != ontokit.Status.FALLBACK}
    return sum(best.get(name) in answers[name] for name in answers) / len(answers)


@pytest.fixture(scope="module")
def astronomy(root):
    return ontokit.learn(root / "examples/input.json", tasks=("types", "taxonomy"), effort="fast")


def test_new_instruments_find_their_parents(root):
    names, ontology = root / "examples/new-instruments.csv", root / "ontologies/instruments.ttl"
    assert (
        hit_rate(ontokit.learn(names, extend=ontology, effort="fast"), RDFS.subClassOf, INSTRUMENTS) >= 0.75
    )


def test_astronomical_classes_find_their_parents(astronomy):
    assert hit_rate(astronomy, RDFS.subClassOf, PARENTS) >= 0.85


def test_astronomical_objects_find_their_types(astronomy):
    assert hit_rate(astronomy, RDF.type, TYPES) >= 0.9
