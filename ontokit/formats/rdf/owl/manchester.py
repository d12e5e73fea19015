"""Manchester syntax as the OWL API reads and writes it, which is more than the W3C's note allows.

Keywords may be in any case, a bare prefix is a name, `Prefix:` may have an equals sign, and any class
expression may head a frame. The syntax doesn't say whether `p some x` is about objects or data, so the
frames' declarations are gathered first. For a property that has none, what follows it decides.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import pairwise
from typing import TypeVar

from ontokit.formats.rdf.owl.structure import ENTITIES, TRAITS, Construct, OwlDocument, Part, construct
from ontokit.formats.rdf.owl.tokens import Tokens
from ontokit.formats.rdf.syntax import MAX_NESTING, STRING, Fault, too_deep
from ontokit.formats.rdf.terms import CORE_PREFIXES, OWL, RDF, RDFS, XSD, Term

Item = TypeVar("Item")

_TOKEN = (
    rf"""->|'[^'\r\n]*+'|[^\s()\[\]{{}},="<>@^?]++|{STRING}|<[A-Za-z][\w+.-]*:[^<>\r\n]*+>"""
    r"""|<(?![=\d"+-])[^<>\s]*+>|[<>]=|\^\^"""
)
_SWRLB = "http://www.w3.org/2003/11/swrlb#"
# The built-ins of SWRL that can be told by their names, which need no prefix.
_BUILT_IN = re.compile(
    r"(?:notE|e)qual|(?:less|greater)Than(?:OrEqual)?|add|subtract|multiply|divide|mod|pow|abs|ceiling|floor"
    r"|round|string[A-Z]\w+|substring|(?:upper|lower)Case|contains(?:IgnoreCase)?|(?:starts|ends)With|matches"
)
_KNOWN_PREFIXES = {"dc": "http://purl.org/dc/elements/1.1/", "swrlb": _SWRLB}
_FRAMES = {f"{kind.lower().removeprefix('named')}:": kind for kind in ENTITIES}
_LISTS = {
    "equivalentclasses:": ("Equivalent{}", "Class"),
    "disjointclasses:": ("Disjoint{}", "Class"),
    "equivalentproperties:": ("Equivalent{}", "property"),
    "disjointproperties:": ("Disjoint{}", "property"),
    "sameindividual:": ("SameIndividual", "NamedIndividual"),
    "differentindividuals:": ("DifferentIndividuals", "NamedIndividual"),
}
_PLURALS = {"Class": "Classes", "ObjectProperty": "ObjectProperties", "DataProperty": "DataProperties"}
_RANGES = {"ObjectProperty": "Class", "DataProperty": "Datatype", "AnnotationProperty": "iri"}
# For each frame's section: the axiom that an item of it makes, and what the item is.
_SECTIONS = {
    **{(kind, "equivalentto:"): (f"Equivalent{plural}", kind) for kind, plural in _PLURALS.items()},
    **{(kind, "disjointwith:"): (f"Disjoint{plural}", kind) for kind, plural in _PLURALS.items()},
    **{(kind, f"{way}propertyof:"): (f"Sub{kind}Of", kind) for kind in _RANGES for way in ("sub", "super")},
    **{
        (kind, "domain:"): (f"{kind}Domain", "iri" if of == "iri" else "Class")
        for kind, of in _RANGES.items()
    },
    **{(kind, "range:"): (f"{kind}Range", of) for kind, of in _RANGES.items()},
    ("Class", "subclassof:"): ("SubClassOf", "Class"),
    ("Class", "superclassof:"): ("SubClassOf", "Class"),
    ("Class", "individuals:"): ("ClassAssertion", "NamedIndividual"),
    ("Datatype", "equivalentto:"): ("DatatypeDefinition", "Datatype"),
    ("ObjectProperty", "inverseof:"): ("InverseObjectProperties", "ObjectProperty"),
    ("ObjectProperty", "inverses:"): ("InverseObjectProperties", "ObjectProperty"),
    ("ObjectProperty", "subpropertychain:"): ("SubObjectPropertyOf", "chain"),
    ("NamedIndividual", "types:"): ("ClassAssertion", "Class"),
    ("NamedIndividual", "sameas:"): ("SameIndividual", "NamedIndividual"),
    ("NamedIndividual", "differentfrom:"): ("DifferentIndividuals", "NamedIndividual"),
}
_ITEM_FIRST = {"superclassof:", "superpropertyof:", "subpropertychain:", "types:"}
_OTHER_KEYWORDS = (
    "prefix: ontology: import: annotations: characteristics: facts: haskey: disjointunionof: rule:"
)
_KEYWORDS = {*_FRAMES, *_LISTS, *(section for _, section in _SECTIONS), *_OTHER_KEYWORDS.split()}
_TRAITS = {trait.lower(): trait for trait in TRAITS} | {"antisymmetric": "Asymmetric"}
_QUANTIFIERS = {"some": "SomeValuesFrom", "only": "AllValuesFrom"}
_COUNTS = {"min": "MinCardinality", "max": "MaxCardinality", "exactly": "ExactCardinality"}
_RESTRICTIONS = {*_QUANTIFIERS, *_COUNTS, "value", "self", "onlysome"}
_FACETS = {
    ">": XSD + "minExclusive",
    ">=": XSD + "minInclusive",
    "<": XSD + "maxExclusive",
    "<=": XSD + "maxInclusive",
    "langrange": RDF + "langRange",
    **{name.lower(): XSD + name for name in ("length", "minLength", "maxLength", "pattern")},
    **{name.lower(): XSD + name for name in ("totalDigits", "fractionDigits")},
}
_DECIMAL = r"[+-]?(?:\d+\.?\d*|\.\d+)"
_BARE_LITERAL = re.compile(
    rf"(?P<integer>[+-]?\d+)|(?P<decimal>{_DECIMAL})|(?P<double>{_DECIMAL}[eE][+-]?\d+)"
    rf"|(?P<float>{_DECIMAL}(?:[eE][+-]?\d+)?|-?INF|NaN)[fF]|(?P<boolean>true|false)"
)
_BARE_DATATYPES = ("integer", "decimal", "float", "string")
_DATATYPES = (
    f"<{XSD}",
    f"<{RDFS}Literal",
    *(f"<{OWL}{name}" for name in ("real", "rational")),
    *(f"<{RDF}{name}" for name in ("PlainLiteral", "XMLLiteral", "langString")),
)


def parse_manchester(text: str, base: str) -> OwlDocument:
    parser = _Frames(text, base)
    try:
        return parser.document()
    except Fault as fault:
        fault.line = parser.line()
        raise


class _Expressions(Tokens):
    """Names, literals, annotations, class expressions and data ranges."""

    comment_marks = "#*"

    def __init__(self, text: str, base: str) -> None:
        super().__init__(text, _TOKEN, CORE_PREFIXES, base)
        self.declared: set[tuple[str, Term]] = set()
        self.declared_names: set[str] = set()
        self.depth = 0

    @contextmanager
    def nested(self) -> Iterator[None]:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise too_deep(MAX_NESTING)
        yield
        self.depth -= 1

    def expand(self, token: str) -> Term:
        prefix, colon, name = token.partition(":")
        if token.lower() in _KEYWORDS and prefix not in self.prefixes:
            raise self.unexpected("a name", token)
        if colon and prefix in _KNOWN_PREFIXES and prefix not in self.prefixes:
            return f"<{_KNOWN_PREFIXES[prefix]}{name}"
        is_bare = token[0] == "'" or (not colon and re.match(r"\w", token))
        return super().expand(":" + token if is_bare else token)

    def separated(self, read: Callable[[], Item], *separators: str) -> list[Item]:
        items = [read()]
        while self.accept(*separators):
            items.append(read())
        return items

    def at_end_of_item(self) -> bool:
        word = self.peek().lower()
        return word in _KEYWORDS or word in ("", ",", ")", "]", "and", "that", "or")

    def at_literal(self, ahead: int = 0) -> bool:
        return self.peek(ahead).startswith('"') or bool(_BARE_LITERAL.fullmatch(self.peek(ahead)))

    def literal(self) -> Term:
        if (bare := _BARE_LITERAL.fullmatch(self.peek())) is None:
            return self.quoted_literal()
        self.take()
        return f'"{bare[bare.lastgroup or 0]}"<{XSD}{bare.lastgroup}'

    def annotations(self) -> tuple[Construct, ...]:
        if not self.accept("annotations:"):
            return ()
        with self.nested():
            return tuple(self.separated(self.annotation, ","))

    def annotation(self) -> Construct:
        notes = self.annotations()
        link = construct("AnnotationProperty", self.iri())
        value = self.literal() if self.at_literal() else self.annotation_value()
        return Construct("Annotation", (link, value), notes)

    def at_data(self) -> bool:
        """Whether a literal or a data range comes next."""
        ahead = 0
        while self.peek(ahead).lower() in ("(", "{", "not", *_QUANTIFIERS, "value"):
            ahead += 1
        if self.peek(ahead).lower() in _COUNTS:
            ahead += 2
        if self.at_literal(ahead) or self.peek(ahead) in _BARE_DATATYPES:
            return True
        try:
            iri = self.iris[self.peek(ahead) or ")"]
        except Fault:
            return False
        return iri.startswith(_DATATYPES) or self.is_declared_only("Datatype", "Class", iri)

    def is_declared_only(self, kind: str, other: str, iri: Term) -> bool:
        return (kind, iri) in self.declared and (other, iri) not in self.declared

    def at_inverse(self) -> bool:
        following = self.peek(1).lower() if self.peek() else ""
        is_name = not following or following in _KEYWORDS or following in (",", ")", "and", "or")
        return self.peek().lower() == "inverse" and not is_name

    def object_property(self) -> Construct:
        if not self.at_inverse():
            return construct("ObjectProperty", self.iri())
        self.take()
        bracketed = self.accept("(")
        link = construct("ObjectProperty", self.iri())
        if bracketed:
            self.expect(")")
        return construct("ObjectInverseOf", link)

    def any_property(self, is_data: Callable[[], bool] = bool) -> Construct:
        """`is_data` is asked only where the declarations leave it open."""
        if self.at_inverse():
            return self.object_property()
        iri = self.iri()
        if self.is_declared_only("ObjectProperty", "DataProperty", iri):
            return construct("ObjectProperty", iri)
        data = self.is_declared_only("DataProperty", "ObjectProperty", iri) or is_data()
        return construct("DataProperty" if data else "ObjectProperty", iri)

    def expression(self, family: str = "Object") -> Construct:
        """A class expression or, in the family "Data", a data range."""

        def joined(operator: str, parts: list[Construct]) -> Construct:
            return construct(family + operator, *parts) if len(parts) > 1 else parts[0]

        def conjunction() -> Construct:
            return joined("IntersectionOf", self.separated(lambda: self.primary(family), "and", "that"))

        return joined("UnionOf", self.separated(conjunction, "or"))

    def primary(self, family: str) -> Construct:
        with self.nested():
            if self.accept("not"):
                return construct(f"{family}ComplementOf", self.primary(family))
            if self.accept("("):
                inner = self.expression(family)
                self.expect(")")
                return inner
            if self.accept("{"):
                members = self.separated(lambda: self.value(family), ",")
                self.expect("}")
                return construct(f"{family}OneOf", *members)
            if family == "Data":
                return self.datatype()
            if self.at_inverse() or (self.peek() and self.peek(1).lower() in _RESTRICTIONS):
                return self.restriction(self.any_property(self.at_data))
            return construct("Class", self.iri())

    def value(self, family: str) -> Part:
        return self.literal() if family == "Data" else self.individual()

    def datatype(self) -> Construct:
        def facet() -> Construct:
            if (name := self.take()).lower() not in _FACETS:
                raise self.unexpected("a facet", name)
            return construct("FacetRestriction", "<" + _FACETS[name.lower()], self.literal())

        datatype = construct(
            "Datatype", f"<{XSD}{self.take()}" if self.peek() in _BARE_DATATYPES else self.iri()
        )
        if not self.accept("["):
            return datatype
        facets = self.separated(facet, ",")
        self.expect("]")
        return construct("DatatypeRestriction", datatype, *facets)

    def restriction(self, link: Construct) -> Construct:
        family = "Data" if link.name == "DataProperty" else "Object"
        word = self.take().lower()
        if word == "self" or (word == "some" and self.accept("self")):
            return construct("ObjectHasSelf", link)
        if word in _QUANTIFIERS:
            return construct(family + _QUANTIFIERS[word], link, self.primary(family))
        if word == "value":
            return construct(f"{family}HasValue", link, self.value(family))
        if word == "onlysome":
            self.expect("[")
            fillers = self.separated(self.expression, ",")
            self.expect("]")
            union = construct("ObjectUnionOf", *fillers) if len(fillers) > 1 else fillers[0]
            each = [construct("ObjectSomeValuesFrom", link, filler) for filler in fillers]
            return construct("ObjectIntersectionOf", *each, construct("ObjectAllValuesFrom", link, union))
        if word not in _COUNTS:
            raise self.unexpected("'some', 'only' or the like", word)
        if not (count := self.take()).isdecimal():
            raise self.unexpected("a number", count)
        filler = [] if self.at_end_of_item() else [self.primary(family)]
        return construct(family + _COUNTS[word], count, link, *filler)

    def item(self, kind: str) -> Part:
        match kind:
            case "Class" | "Datatype":
                return self.expression("Object" if kind == "Class" else "Data")
            case "ObjectProperty":
                return self.object_property()
            case "property":
                return self.any_property()
            case "chain":
                return construct("ObjectPropertyChain", *self.separated(self.object_property, "o"))
            case "NamedIndividual":
                return self.individual()
        return self.iri() if kind == "iri" else construct(kind, self.iri())


class _Frames(_Expressions):
    """The header, and the frames with their sections."""

    def document(self) -> OwlDocument:
        document = OwlDocument(prefixes=self.prefixes)
        while self.accept("prefix:"):
            self.declare_prefix()
        if self.accept("ontology:"):
            document.iri = None if self.at_end_of_item() else self.iri()
            document.version = None if self.at_end_of_item() else self.iri()
        self.gather_declarations()
        while self.peek():
            document.axioms += self.frame()
        return document

    def gather_declarations(self) -> None:
        for keyword, name in pairwise(self.tokens):
            if keyword.lower() in _FRAMES and name:
                self.declared_names.add(name)
                try:
                    self.declared.add((_FRAMES[keyword.lower()], self.iris[name]))
                except Fault:
                    # An expression, or a fault that is reported when its line is reached.
                    continue

    def frame(self) -> Iterator[Construct]:
        if self.peek().lower() == "annotations:":
            yield from self.annotations()
            return
        token = self.take()
        keyword = token.lower()
        if keyword == "prefix:":
            self.declare_prefix()
            self.iris.clear()
        elif keyword == "import:":
            yield construct("Import", "<" + self.reference())
        elif keyword == "rule:":
            yield self.rule()
        elif keyword in _LISTS:
            (name, kind), notes = _LISTS[keyword], self.annotations()
            members = self.separated(lambda: self.item(kind), ",")
            if kind == "property":
                is_data = any(isinstance(each, Construct) and each.name == "DataProperty" for each in members)
                kind = "DataProperty" if is_data else "ObjectProperty"
            yield Construct(name.format(_PLURALS.get(kind)), tuple(members), notes)
        elif keyword in _FRAMES:
            yield from self.entity_frame(_FRAMES[keyword])
        else:
            raise self.unexpected("a keyword of this frame, or a new frame,", token)

    def entity_frame(self, kind: str) -> Iterator[Construct]:
        notes = self.annotations()
        subject = self.item(kind)
        assert isinstance(subject, Construct)
        if subject.name in ENTITIES:
            yield Construct("Declaration", (subject,), notes)
        elif notes:
            raise Fault("an expression cannot be annotated")
        while (section := self.peek().lower()) in _KEYWORDS:
            if (kind, section) in _SECTIONS or section in ("annotations:", "characteristics:", "facts:"):
                self.take()
                yield self.section_item(kind, subject, section)
                while self.accept(","):
                    yield self.section_item(kind, subject, section)
            elif kind == "Class" and self.accept("disjointunionof:", "haskey:"):
                notes = self.annotations()
                name, of = ("HasKey", "property") if section == "haskey:" else ("DisjointUnion", "Class")
                members = [self.item(of)]
                while self.accept(",") or (name == "HasKey" and not self.at_end_of_item()):
                    members.append(self.item(of))
                yield Construct(name, (subject, *members), notes)
            else:
                return

    def section_item(self, kind: str, subject: Construct, section: str) -> Construct:
        if section == "annotations:":
            _, (link, value), notes = self.annotation()
            if subject.name not in (*ENTITIES, "AnonymousIndividual"):
                raise Fault("an expression cannot be annotated")
            return Construct("AnnotationAssertion", (link, subject, value), notes)
        notes = self.annotations()
        if section == "characteristics:":
            if (trait := self.take()).lower() not in _TRAITS:
                raise self.unexpected("a characteristic", trait)
            return Construct(_TRAITS[trait.lower()] + kind, (subject,), notes)
        if section == "facts:":
            negative = "Negative" * self.accept("not")
            link = self.any_property(self.at_literal)
            family = "Data" if link.name == "DataProperty" else "Object"
            return Construct(
                f"{negative}{family}PropertyAssertion", (link, subject, self.value(family)), notes
            )
        name, of = _SECTIONS[kind, section]
        item = self.item(of)
        return Construct(name, (item, subject) if section in _ITEM_FIRST else (subject, item), notes)

    def rule(self) -> Construct:
        notes = self.annotations()
        body = [] if self.peek() == "->" else self.separated(self.atom, ",", "^")
        self.expect("->")
        head = [] if self.at_end_of_item() else self.separated(self.atom, ",", "^")
        return Construct("DLSafeRule", (construct("Body", *body), construct("Head", *head)), notes)

    def atom(self) -> Construct:
        if self.accept("sameas"):
            return construct("SameIndividualAtom", *self.arguments())
        if self.accept("differentfrom"):
            return construct("DifferentIndividualsAtom", *self.arguments())
        if _BUILT_IN.fullmatch(name := self.peek()) and name not in self.declared_names:
            return construct("BuiltInAtom", f"<{_SWRLB}{self.take()}", *self.arguments())
        if self.at_data():
            return construct("DataRangeAtom", self.expression("Data"), *self.arguments())
        if self.at_inverse():
            return construct("ObjectPropertyAtom", self.object_property(), *self.arguments())
        predicate, arguments = self.expression(), self.arguments()
        if predicate.name == "Class" and isinstance(iri := predicate.parts[0], str):
            if iri.startswith(_SWRLB, 1) or len(arguments) > 2:
                return construct("BuiltInAtom", iri, *arguments)
            if len(arguments) == 2:
                is_data = ("DataProperty", iri) in self.declared or isinstance(arguments[1], str)
                kind = "DataProperty" if is_data else "ObjectProperty"
                return construct(f"{kind}Atom", construct(kind, iri), *arguments)
        return construct("ClassAtom", predicate, *arguments)

    def arguments(self) -> list[Part]:
        def argument() -> Part:
            if not self.accept("?"):
                return self.literal() if self.at_literal() else self.individual()
            is_bare = re.fullmatch(r"[\w.-]+", self.peek())
            return construct("Variable", f"<urn:swrl:var#{self.take()}" if is_bare else self.iri())

        self.expect("(")
        arguments = self.separated(argument, ",")
        self.expect(")")
        return arguments
