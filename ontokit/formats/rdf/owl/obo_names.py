"""The IRIs that OBO's tags and identifiers stand for, as the OWL API gives them."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath
from urllib.parse import quote

from rdflib import PROV

from ontokit.formats.rdf.owl.obo_syntax import SCOPES, Clause, Stanza
from ontokit.formats.rdf.terms import CORE_PREFIXES, OWL, RDFS, Memo, Term, iri_term
from ontokit.ontology import vocabulary

OBO, OBO_IN_OWL = str(vocabulary.OBO), str(vocabulary.OBO_IN_OWL)
# Of the ids that ontokit writes. The OWL API drops `idspace` lines when it saves, so they are known without.
OWN_PREFIXES = {"ontokit": str(vocabulary.OK), "prov": str(PROV)}
# A qualifier holds only text, so those that ontokit writes get their types back by their keys.
OWN_LINKS = (f"<{vocabulary.OK.predicate}", f"<{PROV.wasGeneratedBy}")

# Every other tag is the oboInOwl property of the same name.
PROPERTIES = {
    "name": RDFS + "label",
    "comment": RDFS + "comment",
    "remark": RDFS + "comment",
    "is_obsolete": OWL + "deprecated",
    "def": OBO + "IAO_0000115",
    "replaced_by": OBO + "IAO_0100001",
    "is_anti_symmetric": OBO + "IAO_0000427",
    "expand_expression_to": OBO + "IAO_0000424",
    "expand_assertion_to": OBO + "IAO_0000425",
    "alt_id": OBO_IN_OWL + "hasAlternativeId",
    "namespace": OBO_IN_OWL + "hasOBONamespace",
    "subset": OBO_IN_OWL + "inSubset",
    "xref": OBO_IN_OWL + "hasDbXref",
    "scope": OBO_IN_OWL + "hasScope",
    "has_synonym_type": OBO_IN_OWL + "hasSynonymType",
    "subsetdef": OBO_IN_OWL + "SubsetProperty",
    "synonymtypedef": OBO_IN_OWL + "SynonymTypeProperty",
    "format-version": OBO_IN_OWL + "hasOBOFormatVersion",
    "namespace-id-rule": OBO_IN_OWL + "NamespaceIdRule",
    **{scope: f"{OBO_IN_OWL}has{scope.title()}Synonym" for scope in SCOPES},
}
VIEW_RELATION = "logical-definition-view-relation"
_XREF_MACROS = "is_a equivalent has-subclass relationship genus-differentia reverse-genus-differentia"
# The labels that the OWL API gives these tags' properties.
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
    "scope": "has_scope",
    "subsetdef": "subset_property",
    "synonymtypedef": "synonym_type_property",
    **{scope: f"has_{scope.lower()}_synonym" for scope in SCOPES},
    **{tag: tag for tag in ("has_synonym_type", "consider", "shorthand", "namespace-id-rule")},
    **{tag: tag for tag in (VIEW_RELATION, *(f"treat-xrefs-as-{macro}" for macro in _XREF_MACROS.split()))},
}


def tag_property(tag: str) -> Term:
    return f"<{PROPERTIES.get(tag) or OBO_IN_OWL + tag}"


class Names:
    """The identifiers of one file: `iris[id]` is the term for an id's IRI."""

    def __init__(self, header: Sequence[Clause], stanzas: Sequence[Stanza], base: str) -> None:
        self.base = base
        named = (clause.values[0] for clause in header if clause.tag == "ontology")
        self.ontology_id = next(named, "") or PurePosixPath(base).stem
        self.prefixes = CORE_PREFIXES | {"obo": OBO, "oboInOwl": OBO_IN_OWL}
        self.prefixes |= {clause.values[0]: clause.values[1] for clause in header if clause.tag == "idspace"}
        self.iris = Memo[str, Term](self.expand)
        # A relation such as part_of stands for the identifier in its xref, by preference BFO's or RO's.
        # One that has a prefix of its own gives way only to RO's.
        self.shorthands: dict[str, str] = {}
        for kind, name, clauses in stanzas:
            if kind == "Typedef":
                pattern = r"RO:\S+" if ":" in name else r"\w+:\S+"
                xrefs = [clause.values[0] for clause in clauses if clause.tag == "xref"]
                if xrefs := [xref for xref in xrefs if re.fullmatch(pattern, xref)]:
                    self.shorthands[name] = min(xrefs, key=lambda xref: not xref.startswith(("BFO:", "RO:")))

    def ontology(self) -> Term:
        name = self.ontology_id
        short = name.removesuffix(".obo").removesuffix(".owl")
        return iri_term(name if ":" in name else f"{OBO}{short}.owl", self.base)

    def version(self, version: str) -> Term:
        if re.match(r"https?:", version):
            return iri_term(version, self.base)
        name = self.ontology_id.removeprefix(OBO).removesuffix(".owl")
        return iri_term(f"{OBO}{name}/{quote(version, safe='/:')}/{name}.owl", self.base)

    def imported(self, name: str) -> Term:
        """An import is a URL, a path from the file's folder, or the id of an OBO ontology."""
        return f"<{OBO}{name}.owl" if re.fullmatch(r"\w+", name) else "<" + name.replace(" ", "%20")

    def expand(self, name: str, default_namespace: str = "") -> Term:
        name = self.shorthands.get(name, name)
        prefix, colon, local = name.partition(":")
        if name.startswith("run.") and name[4:].isdecimal():
            name = f"{self.ontology()[1:]}#{name}"
        elif not colon:
            own = self.ontology_id if ":" in self.ontology_id else OBO + self.ontology_id
            name = (default_namespace or f"{own}#") + _percent_encoded(name)
        elif prefix in self.prefixes:
            name = self.prefixes[prefix] + local
        elif prefix == "ontokit" or name == "prov:wasGeneratedBy":
            name = OWN_PREFIXES[prefix] + local
        elif not local.startswith("//") and prefix != "urn":
            name = f"{OBO}{prefix}{'#_' if '_' in local else '_'}{_percent_encoded(local)}"
        return iri_term(name.replace(" ", "%20"), self.base)


def _percent_encoded(name: str) -> str:
    return re.sub(r"[^\w.*-]", lambda match: quote(match[0], safe=""), name)
