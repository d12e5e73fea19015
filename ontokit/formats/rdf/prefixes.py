"""The prefixes of a file that is being written."""

import re
from collections.abc import Callable, Iterable
from itertools import chain

from ontokit.formats.rdf.terms import CORE_PREFIXES, USABLE_IRI, Term, TripleSet, literal_parts
from ontokit.ontology.names import namespace_of
from ontokit.ontology.vocabulary import OBO, OBO_IN_OWL, OK

# Declared where they are used and the graph has no prefix of its own for them.
_CUSTOMARY = {
    "dc": "http://purl.org/dc/elements/1.1/",
    "dcterms": "http://purl.org/dc/terms/",
    "obo": str(OBO),
    "oboInOwl": str(OBO_IN_OWL),
    "ontokit": str(OK),
    "prov": "http://www.w3.org/ns/prov#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
}
_XML = "http://www.w3.org/XML/1998/namespace"
_PREFIX = re.compile(r"(?:[^\W\d_](?:[\w.-]*[\w-])?)?")
_LOCAL_NAME = re.compile(r"[A-Za-z0-9_À-ÖØ-öø-˿Ͱ-ͽΆ-῿、-퟿](?:[A-Za-z0-9_À-ÖØ-öø-˿Ͱ-ͽΆ-῿、-퟿.-]*(?<!\.))?")
# Characters that a valid IRI never has.
NOT_IN_IRI = re.compile(r"[ {}|\\^`]")


def iris_in(document: TripleSet) -> set[Term]:
    terms = set(
        chain(document.statements, chain.from_iterable(chain.from_iterable(document.statements.values())))
    )
    datatypes = {literal_parts(term)[1] for term in terms if term[0] == '"' and term[-1] != '"'}
    return {term for term in chain(terms, datatypes) if term[0] == "<"}


def choose_prefixes(given: dict[str, str], iris: Iterable[Term]) -> dict[str, str]:
    """The graph's own prefixes, used or not, and the customary ones that it lacks."""
    prefixes = {
        prefix: iri
        for prefix, iri in given.items()
        if _PREFIX.fullmatch(prefix) and USABLE_IRI.fullmatch(iri) and not NOT_IN_IRI.search(iri)
    }
    prefixes = {prefix: iri for prefix, iri in prefixes.items() if (prefix, iri) != ("xml", _XML)}
    return dict(sorted((CORE_PREFIXES | prefixes | lacking_prefixes(prefixes, iris)).items()))


def lacking_prefixes(given: dict[str, str], iris: Iterable[Term]) -> dict[str, str]:
    """The customary prefixes of `iris` whose names are free, for namespaces that have none."""
    bare = {namespace_of(iri[1:]) for iri in iris}.difference(given.values())
    customary = _CUSTOMARY | CORE_PREFIXES
    return {prefix: iri for prefix, iri in sorted(customary.items()) if iri in bare and prefix not in given}


def by_namespace(prefixes: dict[str, str]) -> dict[str, str]:
    """One prefix for each namespace: its usual one, or else the shortest."""
    ranked = sorted(
        prefixes, key=lambda prefix: (prefix not in CORE_PREFIXES, len(prefix), prefix), reverse=True
    )
    return {prefixes[prefix]: prefix for prefix in ranked}


def abbreviator(prefixes: dict[str, str]) -> Callable[[str], str | None]:
    """A function from an IRI to `prefix:name`, or to None where no prefix fits."""
    prefix_for = by_namespace(prefixes)
    lengths = sorted({len(namespace) for namespace in prefix_for}, reverse=True)

    def abbreviate(iri: str) -> str | None:
        for length in lengths:
            if iri[:length] in prefix_for and _LOCAL_NAME.fullmatch(iri, length):
                return f"{prefix_for[iri[:length]]}:{iri[length:]}"
        return None

    return abbreviate
