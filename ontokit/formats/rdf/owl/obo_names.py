"""The IRIs that an OBO file's identifiers stand for."""

import re
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ontokit.formats.rdf.owl.structure import Construct, construct
from ontokit.formats.rdf.terms import CORE_PREFIXES, Term, iri_term
from ontokit.ontology.vocabulary import OBO, OBO_IN_OWL


def unescaped(identifier: Any) -> str:
    if isinstance(identifier, str):
        return identifier
    kind = type(identifier).__name__
    if kind == "PrefixedIdent":
        return f"{identifier.prefix}:{identifier.local}"
    return identifier.unescaped if kind == "UnprefixedIdent" else str(identifier)


class Names:
    def __init__(self, document: Any, path: Path) -> None:
        self.path = path
        header = {clause.raw_tag(): clause for clause in document.header}
        self.ontology_id = header["ontology"].ontology if "ontology" in header else quote(path.stem)
        self.prefixes = CORE_PREFIXES | {"obo": str(OBO), "oboInOwl": str(OBO_IN_OWL)}
        self.prefixes |= {
            str(each.prefix): str(each.url) for each in document.header if each.raw_tag() == "idspace"
        }
        # A relation such as part_of stands for the identifier in its xref, by preference BFO's or RO's.
        self.shorthands: dict[str, str] = {}
        self.defined = {unescaped(frame.id) for frame in document}
        self.metadata: set[str] = set()
        for frame in document:
            if type(frame).__name__ == "TypedefFrame":
                name = unescaped(frame.id)
                xrefs = [unescaped(clause.xref.id) for clause in frame if clause.raw_tag() == "xref"]
                if ":" not in name and (xrefs := [xref for xref in xrefs if re.fullmatch(r"\w+:\S+", xref)]):
                    self.shorthands[name] = min(xrefs, key=lambda xref: not xref.startswith(("BFO:", "RO:")))
                if any(each.raw_tag() == "is_metadata_tag" and each.metadata_tag for each in frame):
                    self.metadata.add(name)

    def ontology(self, name: str) -> Term:
        return iri_term(
            name if ":" in name else f"{OBO}{name.removesuffix('.obo').removesuffix('.owl')}.owl", self.path
        )

    def version(self, version: str) -> Term:
        if re.match(r"https?:", version):
            return iri_term(version, self.path)
        name = self.ontology_id.removeprefix(str(OBO)).removesuffix(".owl")
        return iri_term(f"{OBO}{name}/{quote(version, safe='/:')}/{name}.owl", self.path)

    def entity(self, kind: str, identifier: Any) -> Construct:
        return construct(kind, self.iri(identifier))

    def iri(self, identifier: Any, default_namespace: str = "") -> Term:
        name = unescaped(identifier)
        name = self.shorthands.get(name, name).replace(" ", "%20")
        prefix, colon, local = name.partition(":")
        if not colon:
            own = self.ontology_id if ":" in self.ontology_id else f"{OBO}{self.ontology_id}"
            name = (default_namespace or f"{own}#") + name
        elif prefix in self.prefixes:
            name = self.prefixes[prefix] + local
        elif not local.startswith("//") and prefix != "urn":
            name = f"{OBO}{prefix}_{'#' if '_' in local else ''}{local}"
        return iri_term(name, self.path)
