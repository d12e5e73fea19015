"""The OBO clauses that are annotations."""

from typing import Any

from ontokit.formats.rdf.owl.obo_names import Names, unescaped
from ontokit.formats.rdf.owl.structure import Construct, construct
from ontokit.formats.rdf.terms import OWL, RDF, RDFS, XSD, Term
from ontokit.ontology.vocabulary import OBO, OBO_IN_OWL

# Every other tag is the oboInOwl property of the same name.
_PROPERTIES = {
    "name": RDFS + "label",
    "comment": RDFS + "comment",
    "remark": RDFS + "comment",
    "is_obsolete": OWL + "deprecated",
    "def": OBO.IAO_0000115,
    "replaced_by": OBO.IAO_0100001,
    "is_anti_symmetric": OBO.IAO_0000427,
    "expand_expression_to": OBO.IAO_0000424,
    "expand_assertion_to": OBO.IAO_0000425,
    "alt_id": OBO_IN_OWL.hasAlternativeId,
    "namespace": OBO_IN_OWL.hasOBONamespace,
    "subset": OBO_IN_OWL.inSubset,
    "xref": OBO_IN_OWL.hasDbXref,
    "format-version": OBO_IN_OWL.hasOBOFormatVersion,
    "namespace-id-rule": OBO_IN_OWL.NamespaceIdRule,
    "obsolescence reason": OBO.IAO_0000231,
    # fastobo's spelling.
    "saved-py": OBO_IN_OWL["saved-by"],
}
# The labels that Protégé gives these properties.
LABELS = {
    "def": "definition",
    "replaced_by": "term replaced by",
    "is_anti_symmetric": "antisymmetric property",
    "expand_expression_to": "expand expression to",
    "expand_assertion_to": "expand assertion to",
    "alt_id": "has_alternative_id",
    "namespace": "has_obo_namespace",
    "subset": "in_subset",
    "xref": "database_cross_reference",
    "format-version": "has_obo_format_version",
    "hasScope": "has_scope",
    "hasSynonymType": "has_synonym_type",
    "SubsetProperty": "subset_property",
    "SynonymTypeProperty": "synonym_type_property",
    **{
        f"has{scope}Synonym": f"has_{scope.lower()}_synonym"
        for scope in ("Exact", "Narrow", "Broad", "Related")
    },
    **{tag: tag for tag in ("consider", "shorthand", "namespace-id-rule", "treat-xrefs-as-is_a")},
}
_PLAIN = (f"<{XSD}string", f"<{RDF}langString", f"<{RDF}PlainLiteral")
# The tags whose value is text, and where fastobo keeps it.
_TEXTS = {
    "name": "name",
    "comment": "comment",
    "remark": "remark",
    "created_by": "creator",
    "saved-py": "name",
}


def property_of(tag: str) -> Construct:
    return construct("AnnotationProperty", f"<{_PROPERTIES.get(tag) or OBO_IN_OWL[tag]}")


def note(tag: str, value: Term, *notes: Construct) -> Construct:
    return Construct("Annotation", (property_of(tag), value), notes)


def label(text: str | None) -> list[Construct]:
    return [note("name", f'"{text}"')] if text else []


def _xrefs(xrefs: Any) -> list[Construct]:
    return [note("xref", f'"{unescaped(xref.id)}"', *label(xref.desc)) for xref in xrefs]


def annotation(names: Names, clause: Any) -> Construct:
    match clause.raw_tag():
        case tag if tag in _TEXTS:
            return note(tag, f'"{getattr(clause, _TEXTS[tag]).strip()}"')
        case "def" | "expand_expression_to" | "expand_assertion_to" as tag:
            return note(tag, f'"{clause.definition}"', *_xrefs(clause.xrefs))
        case "synonym":
            synonym = clause.synonym
            kind = [note("hasSynonymType", names.iri(synonym.type))] if synonym.type else []
            return note(
                f"has{synonym.scope.title()}Synonym", f'"{synonym.desc}"', *kind, *_xrefs(synonym.xrefs)
            )
        case "xref":
            return _xrefs([clause.xref])[0]
        case "subset":
            return note("subset", names.iri(clause.subset))
        case "replaced_by" | "consider" as tag:
            return note(tag, names.iri(target(clause)))
        case "relationship":
            return construct(
                "Annotation",
                names.entity("AnnotationProperty", clause.typedef),
                names.iri(target(clause)),
            )
        case "property_value":
            return _property_value(names, clause.property_value)
        case tag if clause.raw_value() in ("true", "false"):
            return note(tag, f'"{clause.raw_value()}"<{XSD}boolean')
        case tag:
            return note(tag, f'"{clause.raw_value()}"')


def _property_value(names: Names, pair: Any) -> Construct:
    link = names.entity("AnnotationProperty", pair.relation)
    if not hasattr(pair, "datatype"):
        return construct("Annotation", link, names.iri(pair.value))
    datatype = names.iri(pair.datatype)
    suffix = "" if datatype in _PLAIN else datatype
    return construct("Annotation", link, f'"{pair.value}"{suffix}')


def qualifier(names: Names, key: Any, value: str) -> Construct:
    if str(key) in _PROPERTIES:
        return note(str(key), f'"{value}"')
    link = construct("AnnotationProperty", names.iri(key, str(OBO_IN_OWL)))
    return construct("Annotation", link, f'"{value}"')


def target(clause: Any) -> Any:
    """The identifier that a clause points to, which fastobo names differently from tag to tag."""
    return next(value for name in ("term", "target", "typedef") if (value := getattr(clause, name, None)))
