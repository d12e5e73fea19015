"""What a column's header or a JSON key means.

Each known spelling leads to one *field*, such as "parent" or "broad synonyms". Letter case, spacing, plurals,
a prefix and a few idle words do not matter.
"""

import difflib
import re
from collections.abc import Collection
from functools import lru_cache

from ontokit.formats.text_files import Place
from ontokit.ontology.names import squeezed, words

SCOPED_SYNONYMS = {f"{scope} synonyms": scope for scope in ("broad", "narrow", "related")}
# Fields that say something about an entity, and leave its place in the hierarchy alone.
ANNOTATIONS = ("definition", "definition sources", "synonyms", *SCOPED_SYNONYMS, "namespace", "creators")
# Fields that may hold a list.
SEVERAL: tuple[str, ...] = (
    "types",
    "parent",
    "parent id",
    "children",
    "definition sources",
    "synonyms",
    "creators",
)
SEVERAL += tuple(SCOPED_SYNONYMS)
# Fields with so many spellings that a row may have two, of which the first is read.
FIRST_COUNTS = ("id", "iri", "depth", "path", "namespace")

_SPELLINGS = {
    "id": "id identifier termid rowid classid conceptid nodeid categoryid uniqueid ontologyid oboid curie "
    "childid docid documentid",
    "iri": "iri uri termiri termuri classiri classuri conceptiri concepturi",
    "term": "term individual instance",
    "name": "name label preflabel class classes concept",
    "types": "type instanceof rdftype",
    "parent": "parent parentclass parentterm parentconcept parentcategory superclass superclasses subclassof "
    "broader broaderterm isa",
    "parent id": "parentid parentiri parenturi parentcurie parentcode parenttermid parentclassid "
    "superclassid parentconceptid parentcategoryid broaderid",
    "child": "child childclass childterm subclass",
    "children": "children subclasses narrower narrowerterm subcategories",
    "depth": "level depth tier indent",
    "path": "path fullpath breadcrumb hierarchy lineage categorypath",
    "head": "head subject",
    "relation": "relation relationship predicate",
    "tail": "tail object",
    "definition": "definition def description textdefinition textualdefinition iao0000115",
    "definition sources": "definitionsource defsource definitionxref defxref definitiondbxref defdbxref "
    "definitionreference defreference definitioncitation sourceofdefinition iao0000119",
    "synonyms": "synonym exactsynonym synonymexact synonymsexact altlabel alternativelabel alternativeterm "
    "alias aliases iao0000118",
    **{field: f"{s}synonym {s}ersynonym synonym{s} synonyms{s}" for field, s in SCOPED_SYNONYMS.items()},
    "namespace": "namespace obonamespace",
    "creators": "creator createdby creatororcid termeditor iao0000117",
    "text": "text",
    "title": "title",
    "modelling": "modelling modeling model modelledas modeledas as how",
}
_FIELDS = {spelling: field for field, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_FILLERS = {"new", "preferred", "proposed", "suggested", "optional", "required", "s", "rdfs", "skos"}
# "has" opens the names of OBO's annotations, but "has subject" is a relation.
_PREFIX = re.compile(
    r"^(?:(?:oboInOwl|oio|obo|dce?|dcterms):)?(?:has(?=.*(?:synonym|namespace|parent)))?", re.I
)


@lru_cache(maxsize=4096)
def field_of(key: str) -> str | None:
    """
    >>> [field_of(key) for key in ("ID", "Parent class", "Synonym(s)", "New term name", "notes")]
    ['id', 'parent', 'synonyms', 'term', None]
    >>> field_of("oboInOwl:hasBroadSynonym"), field_of("Definition (source)")
    ('broad synonyms', 'definition sources')
    """
    parts = [word for word in words(_PREFIX.sub("", key[:80])) if word not in _FILLERS]
    if len(parts) > 1 and parts[-1] in ("name", "names", "label", "labels"):
        return _spelled(parts) or _spelled(parts[:-1])
    numbered = _spelled([re.sub(r"\d+$", "", "".join(parts))])
    return _spelled(parts) or (numbered if numbered in SEVERAL else None)


def _spelled(parts: list[str]) -> str | None:
    joined = "".join(parts)
    return _FIELDS.get(joined) or _FIELDS.get(joined.removesuffix("s"))


@lru_cache(maxsize=4096)
def _misspelled(key: str) -> str | None:
    close = difflib.get_close_matches(squeezed(key), ("types", "parent", "definition", "synonyms"), 1, 0.8)
    return close[0] if close and not squeezed(key).startswith(close[0]) else None


def refuse_slips(unknown: Collection[str], present: Collection[str | None], place: Place) -> None:
    """Stop at a misspelled key: to ignore it would turn examples into questions."""
    for key in unknown:
        if (meant := _misspelled(key)) and meant not in present:
            raise place.error(f"has {key!r}, which looks like a slip for {meant!r}", "Correct or rename it.")
