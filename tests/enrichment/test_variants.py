import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontokit.enrichment.mining import numbers_in
from ontokit.errors import InputError, ModelError
from ontokit.iris.augmentation import variants_of
from ontokit.iris.rewrite_rules import units
from ontokit.models.units import dimension_of
from ontokit.ontology.names import folded
from ontokit.settings import AUGMENTATION_RULES, EnrichmentSettings, Settings
from tests.enrichment.views import view_with


def variants(index, **settings):
    found = variants_of(index, range(len(index.names)), Settings(enrichment=EnrichmentSettings(**settings)))
    return {index.names[number]: some for number, some in found.items()}


@pytest.mark.parametrize(
    ("rule", "name", "variant"),
    [
        ("units", "metres per second", "m/s"),
        ("units", "m/s", "meter per second"),
        ("units", "square metre", "m²"),
        ("units", "m²", "square meter"),
        ("units", "mg", "milligram"),
        ("units", "J/(kg·K)", "joule per kilogram per kelvin"),
        ("chemicals", "carbon dioxide", "CO₂"),
        ("chemicals", "O₃", "ozone"),
        ("chemicals", "Sodium Chloride", "NaCl"),
        ("chemicals", "calcium hydroxide", "Ca(OH)2"),
        ("chemicals", "h2so4", "sulfuric acid"),
        ("chemicals", "Mg", "magnesium"),
        ("plural", "Crystals", "Crystal"),
        ("plural", "plate boundary", "plate boundaries"),
        ("plural", "lens", "lenses"),
        ("case", "Basalt", "basalt"),
        ("case", "basalt", "Basalt"),
        ("hyphens", "iron-ore", "iron ore"),
        ("hyphens", "iron ore", "iron-ore"),
        ("companies", "Acme Instruments, Inc.", "Acme Instruments"),
        ("companies", "Beispiel GmbH", "Beispiel"),
        ("numerals", "Phase II", "Phase 2"),
        ("numerals", "Stage 3B (lung)", "Stage IIIB (lung)"),
    ],
)
def test_a_rule_fires_where_it_fits(rule, name, variant):
    assert variant in variants(view_with(name), augment=(rule,))[name]


@pytest.mark.parametrize(
    ("rule", "names"),
    [
        ("units", ["Mg", "megagram", "pT3", "N/A", "pH meter", "mole", "gray", "cat", "second degree", "C"]),
        ("chemicals", ["mg", "CO", "No", "N2", "lead", "ethanol", "C2H6O", "glucose"]),
        ("plural", ["glass", "physics", "species", "AIDS", "units of mass", "Mars", "Julius Caesar"]),
        ("case", ["mg", "Mg", "pH", "DNA", "Polish", "Mbar", "mbar"]),
        ("hyphens", ["2-propanol", "C-14", "m s-1", "L-dopa"]),
        ("companies", ["Insurance Company", "carbon CO", "resource limited", "Stage 2 AS"]),
        ("numerals", ["vitamin C", "X chromosome", "group 4 element", "type 1 or 2", "stage 1.5", "Type X"]),
    ],
)
def test_a_rule_leaves_alone_what_it_would_change(rule, names):
    assert [found for name in names if (found := variants(view_with(name), augment=(rule,)))] == []


def test_acronyms_come_from_what_the_ontology_spells_out():
    index = view_with(
        "OWL",
        "FCS batch",
        "fetal calf serum (FCS)",
        "PC board",
        "polar cap (PC)",
        "peat core (PC)",
        "sea surface temperature anomaly",
        "SST",
        definitions={"OWL": "The Web Ontology Language (OWL) is a language."},
        synonyms={"SST": "sea surface temperature"},
    )
    assert variants(index, augment=("acronyms",)) == {
        "OWL": ("Web Ontology Language",),
        "FCS batch": ("fetal calf serum batch",),
        "fetal calf serum (FCS)": ("FCS", "fetal calf serum"),
        "SST": ("sea surface temperature",),
        "sea surface temperature anomaly": ("SST anomaly",),
    }


def test_the_users_map_works_both_ways_on_whole_words(tmp_path):
    (tmp_path / "map.csv").write_text("\ufeffFrom;To\r\nTOC;total organic carbon\r\nMg;magnesia\r\n", "utf-8")
    index = view_with("TOC flux", "Total Organic Carbon", "STOCK", "mg", "far from")
    assert variants(index, augment=(), variant_map=tmp_path / "map.csv") == {
        "TOC flux": ("total organic carbon flux",),
        "Total Organic Carbon": ("TOC",),
    }


@pytest.mark.parametrize(
    ("file", "text", "place"), [("m.csv", "a,b\nc,d,e\n", "row 2"), ("m.json", '{"a": 1}', "'a'")]
)
def test_a_map_that_is_not_pairs_is_refused(tmp_path, file, text, place):
    (tmp_path / file).write_text(text)
    with pytest.raises(InputError, match=f"{place}: is not a pair"):
        variants(view_with("a"), variant_map=tmp_path / file)


def test_a_rule_without_its_package_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "cleanco", None)
    assert variants(view_with("iron ore"))
    with pytest.raises(ModelError, match=r'needs the package cleanco.*pip install "\.\[augment\]"'):
        variants(view_with("iron ore"), augment=("companies",))


def test_no_variant_is_or_leads_to_another_name():
    index = view_with("Stage II", "Stage 2", "m/s", "metres per second")
    assert variants(index, augment=("units", "numerals")) == {}


PARTS = [
    "Stage",
    "type",
    "I",
    "II",
    "2",
    "ice",
    "Ice",
    "crystals",
    "kg",
    "per",
    "metre",
    "Inc.",
    "ozone",
    "é",
]


@given(st.lists(st.lists(st.sampled_from(PARTS), min_size=1, max_size=3).map(" ".join), max_size=8))
def test_variants_keep_their_numbers_and_belong_to_one_name(names):
    owners = {}
    for name, some in variants(view_with(*names), augment=AUGMENTATION_RULES).items():
        for variant in some:
            assert owners.setdefault(folded(variant), name) == name
            assert variant not in names
            assert dimension_of(name) or numbers_in(variant) == numbers_in(name)


FACTORS = st.tuples(
    st.sampled_from(["kg", "mg", "Mg", "m", "mm", "s", "mol", "K", "MPa", "mPa"]), st.integers(-3, 3)
)


@given(st.lists(FACTORS, min_size=1, max_size=3))
def test_a_unit_keeps_its_dimension(factors):
    name = "·".join(f"{symbol}{power or ''}" for symbol, power in factors)
    assert {dimension_of(variant) for variant in units(name)} <= {dimension_of(name)}


@pytest.mark.parametrize(
    ("dimension", "names"),
    [
        ("[length]^1 [time]^-2", ["metre per second squared", "m s⁻²", "m/s^2", "AccelerationUnit"]),
        (
            "[length]^-3 [mass]^1",
            ["unit_kg_per_m3", "grams per cubic centimetre", "µg/mL", "unit of density"],
        ),
        ("[length]^2 [mass]^1 [time]^-2", ["m2·kg·s-2", "kWh", "N m", "electron volt", "energy unit"]),
        ("[temperature]^1", ["°C", "degrees Celsius", "degree f", "kelvin", "unit_K"]),
        ("[time]^-3", ["unit_second_-3", "per second cubed", "1/s3", "per second power 3"]),
        ("dimensionless", ["percent", "radian", "mg/kg", "plane angle unit"]),
        (None, ["", "per", "unit", "business unit", "pressure", "day 3", "H2S", "point", "m/", "(m/s)2"]),
    ],
)
def test_dimensions(dimension, names):
    assert {name: dimension_of(name) for name in names} == dict.fromkeys(names, dimension)


@given(st.text(max_size=12))
def test_any_name_can_be_rewritten(name):
    assert name not in variants(view_with(name), augment=AUGMENTATION_RULES).get(name, ())
