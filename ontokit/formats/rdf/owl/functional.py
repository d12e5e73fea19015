"""OWL's functional syntax.

Everything in it is `Name(part ...)`, so one table of each name's parts is its whole grammar. The table
also tells what kind of entity a bare IRI is, which the syntax leaves to its position.
"""

from ontokit.formats.rdf.owl.structure import ENTITIES, TRAITS, Construct, OwlDocument, Part
from ontokit.formats.rdf.owl.tokens import Tokens
from ontokit.formats.rdf.syntax import MAX_NESTING, STRING, Fault, too_deep
from ontokit.formats.rdf.terms import CORE_PREFIXES

_TOKEN = rf'[^\s()="<>@^]++|{STRING}|<[^<>\r\n]*+>|\^\^'
_COUNTS = ("MinCardinality", "MaxCardinality", "ExactCardinality")
# What may stand for each kind of part, and its own parts. The last may be optional (?) or repeat (*).
_GRAMMAR = {
    "Class": {
        **dict.fromkeys(["ObjectIntersectionOf", "ObjectUnionOf"], "Class Class*"),
        **dict.fromkeys(["ObjectSomeValuesFrom", "ObjectAllValuesFrom"], "ObjectProperty Class"),
        **dict.fromkeys(["DataSomeValuesFrom", "DataAllValuesFrom"], "DataProperty Datatype"),
        **{f"Object{count}": "number ObjectProperty Class?" for count in _COUNTS},
        **{f"Data{count}": "number DataProperty Datatype?" for count in _COUNTS},
        "ObjectComplementOf": "Class",
        "ObjectOneOf": "individual*",
        "ObjectHasValue": "ObjectProperty individual",
        "ObjectHasSelf": "ObjectProperty",
        "DataHasValue": "DataProperty literal",
    },
    "Datatype": {
        **dict.fromkeys(["DataIntersectionOf", "DataUnionOf"], "Datatype Datatype*"),
        "DataComplementOf": "Datatype",
        "DataOneOf": "literal*",
        "DatatypeRestriction": "Datatype facet*",
    },
    "ObjectProperty": {"ObjectInverseOf": "ObjectProperty"},
    "chain": {"ObjectInverseOf": "ObjectProperty", "ObjectPropertyChain": "ObjectProperty*"},
    "entity": dict.fromkeys(ENTITIES, "iri"),
    "annotation": {"Annotation": "AnnotationProperty value"},
    "atoms": {"Body": "atom*", "Head": "atom*"},
    "atom": {
        "ClassAtom": "Class argument",
        "DataRangeAtom": "Datatype argument",
        "ObjectPropertyAtom": "ObjectProperty argument argument",
        "DataPropertyAtom": "DataProperty argument argument",
        "BuiltInAtom": "iri argument*",
        **dict.fromkeys(["SameIndividualAtom", "DifferentIndividualsAtom"], "argument argument"),
    },
    "argument": {"Variable": "iri"},
    "axiom": {
        "Import": "reference",
        "Annotation": "AnnotationProperty value",
        "Declaration": "entity",
        "SubClassOf": "Class Class",
        **dict.fromkeys(["EquivalentClasses", "DisjointClasses", "DisjointUnion"], "Class Class*"),
        "SubObjectPropertyOf": "chain ObjectProperty",
        "SubDataPropertyOf": "DataProperty DataProperty",
        "SubAnnotationPropertyOf": "AnnotationProperty AnnotationProperty",
        **dict.fromkeys(["EquivalentObjectProperties", "DisjointObjectProperties"], "ObjectProperty*"),
        **dict.fromkeys(["EquivalentDataProperties", "DisjointDataProperties"], "DataProperty*"),
        "InverseObjectProperties": "ObjectProperty ObjectProperty",
        **dict.fromkeys(["ObjectPropertyDomain", "ObjectPropertyRange"], "ObjectProperty Class"),
        "DataPropertyDomain": "DataProperty Class",
        "DataPropertyRange": "DataProperty Datatype",
        **dict.fromkeys(["AnnotationPropertyDomain", "AnnotationPropertyRange"], "AnnotationProperty iri"),
        **{f"{trait}ObjectProperty": "ObjectProperty" for trait in TRAITS},
        "FunctionalDataProperty": "DataProperty",
        "DatatypeDefinition": "Datatype Datatype",
        "HasKey": "Class keys",
        **dict.fromkeys(["SameIndividual", "DifferentIndividuals"], "individual individual*"),
        "ClassAssertion": "Class individual",
        "ObjectPropertyAssertion": "ObjectProperty individual individual",
        "NegativeObjectPropertyAssertion": "ObjectProperty individual individual",
        "DataPropertyAssertion": "DataProperty individual literal",
        "NegativeDataPropertyAssertion": "DataProperty individual literal",
        "AnnotationAssertion": "AnnotationProperty value value",
        "DLSafeRule": "atoms atoms",
    },
}
_PARTS = {(kind, name): parts.split() for kind, names in _GRAMMAR.items() for name, parts in names.items()}


def parse_functional(text: str, base: str) -> OwlDocument:
    parser = _Parser(text, _TOKEN, CORE_PREFIXES, base)
    try:
        return parser.document()
    except Fault as fault:
        fault.line = parser.line()
        raise


class _Parser(Tokens):
    def document(self) -> OwlDocument:
        while self.accept("prefix"):
            self.expect("(")
            self.declare_prefix()
            self.expect(")")
        self.expect("ontology")
        self.expect("(")
        document = OwlDocument(prefixes=self.prefixes)
        if ":" in self.peek() or self.peek().startswith("<"):
            document.iri = self.iri()
        if ":" in self.peek() or self.peek().startswith("<"):
            document.version = self.iri()
        while not self.accept(")"):
            document.axioms.append(self.call("axiom", 0))
        if self.peek():
            raise self.unexpected("the end of the file", self.take())
        return document

    def call(self, kind: str, depth: int) -> Construct:
        name = self.take()
        if (kind, name) not in _PARTS:
            raise self.unexpected(f"some {kind}", name)
        if depth > MAX_NESTING:
            raise too_deep(MAX_NESTING)
        self.expect("(")
        notes = []
        while kind in ("axiom", "annotation") and self.peek() == "Annotation":
            notes.append(self.call("annotation", depth + 1))
        parts: list[Part] = []
        for part in _PARTS[kind, name]:
            if part == "keys":
                parts += self.keys("ObjectProperty") + self.keys("DataProperty")
            elif part[-1] == "*":
                while self.peek() != ")":
                    parts.append(self.part(part[:-1], depth))
            elif part[-1] != "?" or self.peek() != ")":
                parts.append(self.part(part.rstrip("?"), depth))
        self.expect(")")
        return Construct(name, tuple(parts), tuple(notes))

    def keys(self, kind: str) -> list[Part]:
        self.expect("(")
        keys = []
        while not self.accept(")"):
            keys.append(self.part(kind, 0))
        return keys

    def part(self, kind: str, depth: int) -> Part:
        if (kind, self.peek()) in _PARTS:
            return self.call(kind, depth + 1)
        if kind in ENTITIES:
            return Construct(kind, (self.iri(),))
        match kind:
            case "value":
                return self.annotation_value()
            case "iri":
                return self.iri()
            case "reference":
                return "<" + self.reference()
            case "chain":
                return self.part("ObjectProperty", depth)
            case "literal" | "argument" if self.peek().startswith('"'):
                return self.quoted_literal()
            case "individual" | "argument":
                return self.individual()
            case "facet":
                return Construct("FacetRestriction", (self.iri(), self.quoted_literal()))
            case "number" if self.peek().isdecimal():
                return self.take()
        raise self.unexpected(f"some {kind}", self.take())
