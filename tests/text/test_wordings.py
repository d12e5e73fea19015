"""What sentences are taken to state, and what they are not."""

import pytest

from ontokit.ontology.names import Kind
from ontokit.text import Known

STATED = {
    "A sloop is a kind of sailing boat.": "sloop < sailing boat",
    "Basalt is an igneous rock.": "basalt < igneous rock",
    "Basalt is a dark, fine-grained rock that forms from lava.": "basalt < rock",
    "Whales, bats and otters are all mammals.": "whale < mammal; bat < mammal; otter < mammal",
    "In Europe, oaks and beeches are common trees.": "oak < tree; beech < tree",
    "Granite, which cools slowly, is a rock.": "granite < rock",
    "A lake is a body of water.": "lake < body of water",
    "Quinine is an alkaloid and a drug.": "quinine < alkaloid; quinine < drug",
    "A pump moves water, while a turbine is a machine that takes energy from it.": "turbine < machine",
    "The viola (alto in French) is classified as a string instrument.": "viola < string instrument",
    'The "fixed point" falls under the category of reference values.': "fixed point < reference value",
    "Sonnets are one of the oldest forms of poem.": "sonnet < poem",
    "Tofu is an example of a soy product.": "tofu < soy product",
    "A two stroke engine is a motor.": "two stroke engine < motor",
    "The litre per hour is a unit.": "litre per hour < unit",
    "Bees visit plants such as clover, heather and lavender.": (
        "clover < plant; heather < plant; lavender < plant"
    ),
    "Pests such as wax moths and hive beetles damage the comb.": "wax moth < pest; hive beetle < pest",
    "We stock metals (e.g. copper, zinc) in bulk.": "copper < metal; zinc < metal",
    "They grow such cereals as barley and rye.": "barley < cereal; rye < cereal",
    "Reptiles like geckos and iguanas need warmth.": "gecko < reptile; iguana < reptile",
    "Many birds, including swifts and swallows, migrate.": "swift < bird; swallow < bird",
    "Trout, pike and other fish live here.": "trout < fish; pike < fish",
    "Common solvents include acetone and ethanol.": "acetone < solvent; ethanol < solvent",
    "There are two kinds of camel: the dromedary and the Bactrian camel.": (
        "dromedary < camel; Bactrian camel < camel"
    ),
    "The main types of cloud are cirrus, cumulus and stratus.": (
        "cirrus < cloud; cumulus < cloud; stratus < cloud"
    ),
    "Rocks can be divided into three types: igneous, sedimentary and metamorphic rocks.": (
        "igneous rock < rock; sedimentary rock < rock; metamorphic rock < rock"
    ),
    "There are three types of rock: igneous, sedimentary and metamorphic.": (
        "igneous rock < rock; sedimentary rock < rock; metamorphic rock < rock"
    ),
    "Types of cable include copper, coaxial, and fibre cables.": (
        "copper cable < cable; coaxial cable < cable; fibre cable < cable"
    ),
    "Common flours include wheat, rye and rice flours.": (
        "wheat flour < flour; rye flour < flour; rice flour < flour"
    ),
    "Types of insurance include motor and travel insurance.": (
        "motor insurance < insurance; travel insurance < insurance"
    ),
    "There are two types of insurance: life insurance and general insurance.": (
        "life insurance < insurance; general insurance < insurance"
    ),
    "Vehicles such as cars and heavy lorries need cover.": "car < vehicle; heavy lorry < vehicle",
    "Drinks include coffee, tea and fizzy drinks.": "coffee < drink; tea < drink; fizzy drink < drink",
    "Tools include a gouge, a spokeshave and power tools.": (
        "gouge < tool; spokeshave < tool; power tool < tool"
    ),
    "We sell drinks such as red and white wines.": "red wine < drink; white wine < drink",
    "Routing protocols such as OSPF are fast.": "OSPF < routing protocol",
    "Brioche, a rich bread from France, keeps well.": "brioche < bread",
    "Crevasses are cracks.": "crevasse < crack",
    "We use the following monitoring tools:\n\n- Nagios\n- Grafana for dashboards": (
        "Nagios < monitoring tool; Grafana < monitoring tool"
    ),
    "Fires are events. Fires are caused by faulty cables.": "fire < event; faulty cable [causes] fire",
    "Flowers make a sugary liquid called nectar.": "nectar < liquid",
    "A triangle with three equal sides is called an equilateral triangle.": "equilateral triangle < triangle",
    "The comb goes into an extractor, a machine that spins it.": "extractor < machine",
    "A volcano is a mountain. The best-known volcanoes are Etna and Vesuvius.": (
        "volcano < mountain; Etna < volcano; Vesuvius < volcano"
    ),
    "A piston is a component of an engine.": "piston [part of] engine",
    "A piston is a disc that is part of an engine.": "piston < disc; piston [part of] engine",
    "A cell is a structure. It consists of a nucleus and a membrane.": (
        "cell < structure; nucleus [part of] cell; membrane [part of] cell"
    ),
    "Malaria is a disease caused by parasites.": "malaria < disease; parasite [causes] malaria",
    "Bees are insects. Bees produce honey and wasps make paper.": "bee < insect; bee [produces] honey",
}
NOT_STATED = [
    "A whale is not a fish.",
    "A whale isn't a fish.",
    "No whale is a fish.",
    "Neither whales nor dolphins are fishes.",
    "Is a whale a fish?",
    "If a whale is a fish, so is a seal.",
    "Sailors thought that whales are fishes.",
    "According to an old myth, a whale is a fish.",
    "A whale may be a fish.",
    "Some birds are predators.",
    "Most metals are solids.",
    "This valve is a bottleneck.",
    "The leaf of the oak is a food.",
    "Corrosion is a problem.",
    "The server room is a mess.",
    "Cats like fish and milk.",
    "The clouds look like sheep.",
    "Bring a hammer, a saw, a drill and a level.",
    "In winter, a colony shrinks.",
    "The particles are molecules, atoms or ions.",
    "Enzymes are widespread in biochemistry, such as amylase.",
    "A piston is not part of a wheel.",
]
DISOWNED = [
    "A bat is neither a bird nor an insect.",
    "A bat is barely a bird.",
    "A seahorse is a fake horse.",
    "False: a whale is a fish.",
    "I think Redis is a database.",
    "In my opinion, bicycles are toys.",
    "Critics claim that bats are birds and whales are fishes.",
    "The mayor is a snake, critics say.",
    '"The ferry is a dinosaur."',
    "To a geologist, a cliff is a book.",
    "When the light is red, the boiler is a hazard.",
]
DOUBTED = {
    "Opal is probably a mineraloid.": ("opal", "mineraloid"),
    "According to the label, Tarnol is a solvent.": ("Tarnol", "solvent"),
    "Erosion is a sculptor.": ("erosion", "sculptor"),
    "The meeting is a disaster. Yes, the meeting is a disaster.": ("meeting", "disaster"),
    "The Expo was a catastrophe.": ("Expo", "catastrophe"),
    "Politicians are crooks.": ("politician", "crook"),
    "Fossils are windows into the past.": ("fossil", "window"),
    "The mitochondrion is the powerhouse of the cell.": ("mitochondrion", "powerhouse"),
    "The valve is a sort of traffic cop.": ("valve", "traffic cop"),
    "- Owner: a volunteer": ("owner", "volunteer"),
}
MEANT = {
    "A philosopher is a scholar who thinks about knowledge.": "philosopher < scholar",
    "A thought experiment is a procedure that needs no apparatus.": "thought experiment < procedure",
    "Residents say that metals such as zinc will leak.": "zinc < metal",
    '"Tarnol" is a type of "solvent".': "Tarnol < solvent",
    "A container is a process that runs in isolation.": "container < process",
    "A talisman is an object believed to bring luck.": "talisman < object",
    "A grace is a prayer said before a meal.": "grace < prayer",
    "Thought experiments are procedures.": "thought experiment < procedure",
    "The liver is a gland.": "liver < gland",
    "Cats are predators. Owls are predators.": "cat < predator; owl < predator",
}
STATED |= MEANT


@pytest.mark.parametrize("sentence", STATED)
def test_stated(stated, sentence):
    assert stated(sentence) == set(STATED[sentence].split("; "))


@pytest.mark.parametrize("sentence", NOT_STATED)
def test_not_stated(stated, sentence):
    assert stated(sentence) == set()


@pytest.mark.parametrize("sentence", DISOWNED)
def test_denials_and_opinions_give_no_statement_and_no_name(read, sentence):
    found = read(sentence)
    assert (found.statements, found.entities) == ((), ())


@pytest.mark.parametrize("sentence", DOUBTED)
def test_hedges_and_figures_of_speech_are_doubtful_and_define_nothing(read, sentence):
    found = read(sentence)
    assert [(s.subject, s.object, s.strength) for s in found.statements] == [(*DOUBTED[sentence], 0.5)]
    assert not any(entity.definition for entity in found.entities)


def test_a_known_class_is_no_figure_of_speech(stated):
    assert stated("Cats are predators.", Known(types=["predator"])) == {"cat < predator"}


@pytest.mark.parametrize(
    ("relation", "sentence", "link"),
    [
        ("eats", "Otters eat crabs.", "otter [eats] crab"),
        ("eats", "Crabs are eaten by otters.", "otter [eats] crab"),
        ("treats", "Aspirin treats headaches.", "aspirin [treats] headache"),
        ("feeds on", "The koala feeds on eucalyptus.", "koala [feeds on] eucalyptus"),
        ("pollinatedBy", "Moths pollinate orchids.", "orchid [pollinatedBy] moth"),
        ("is used for", "A kiln is used for pottery.", "kiln [is used for] pottery"),
        ("adjacent to", "The kitchen is adjacent to the pantry.", "kitchen [adjacent to] pantry"),
        ("has_part", "A spoke is part of a wheel.", "wheel [has_part] spoke"),
        ("part_of", "A wheel consists of spokes.", "spoke [part_of] wheel"),
        ("Y (a+b)*", "A wheel consists of spokes.", None),
    ],
)
def test_named_relations(stated, relation, sentence, link):
    assert stated(sentence, relations=[relation]) == ({link} if link else set())


@pytest.mark.parametrize(
    ("sentence", "name", "kind"),
    [
        ("Etna is a volcano.", "Etna", Kind.INDIVIDUAL),
        ("The Bay of Biscay is a gulf.", "Bay of Biscay", Kind.INDIVIDUAL),
        ("Marie Curie was a physicist.", "Marie Curie", Kind.INDIVIDUAL),
        ("Chalkbrood is a disease.", "chalkbrood", Kind.CLASS),
        ("Pahoehoe is a type of lava.", "pahoehoe", Kind.CLASS),
        ("A Francis turbine is a machine.", "Francis turbine", Kind.CLASS),
        ("GPUs are processors.", "GPU", Kind.CLASS),
        ("The VLAN is a network. Each floor has a VLAN.", "VLAN", Kind.CLASS),
        ("- Subnet: A division of a network", "subnet", Kind.CLASS),
        ("- London: A city on the Thames", "London", Kind.INDIVIDUAL),
        ("Top-bar hives are boxes.", "top-bar hive", Kind.CLASS),
        ("We burn fuels such as biogas and peat.", "biogas", Kind.CLASS),
        ("We use solvents such as 1,2-dichloroethane.", "1,2-dichloroethane", Kind.CLASS),
    ],
)
def test_kind_and_spelling(read, sentence, name, kind):
    assert (name, kind) in {(entity.name, entity.kind) for entity in read(sentence).entities}


def test_definitions_are_whole_sentences(read):
    first = "In geology, a dike is a sheet of rock that cuts across older layers."
    found = read(f"Dikes are common. {first} Sills and laccoliths are intrusions.")
    assert {e.name: e.definition.sentence for e in found.entities if e.definition} == {"dike": first}


@pytest.mark.parametrize("joint", [" (PDU)", ", also known as PDU,", ", or PDU,"])
def test_an_acronym_and_its_name_are_one_entity(read, joint):
    found = read(f"A new power distribution unit{joint} arrived. PDUs are devices.")
    assert [(e.name, e.acronym) for e in found.entities] == [
        ("device", ""),
        ("power distribution unit", "PDU"),
    ]
    assert found.statements[0].citation.sentence == "PDUs are devices."


def test_an_acronym_with_two_meanings_stays_as_it_is(stated):
    text = "We saw a power unit (PU) and a processing unit (PU). A PU is a device."
    assert stated(text) == {"PU < device"}


def test_the_weaker_of_two_opposite_claims_is_dropped(stated):
    assert stated("A sloop is a kind of boat. The boat is the sloop of the harbour.") == {"sloop < boat"}
