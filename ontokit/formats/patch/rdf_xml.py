"""RDF/XML: an element for each entity, followed by those that annotate its axioms."""

import re
from collections import defaultdict
from collections.abc import Iterator

from ontokit.formats.patch.statements import Statement, UnpatchableError
from ontokit.formats.patch.text import Order, Span, reachable
from ontokit.formats.patch.xml_text import XML, Element, XmlText, tree_of
from ontokit.formats.rdf.prefixes import lacking_prefixes
from ontokit.formats.rdf.terms import OWL, RDF, Term, TripleSet, resolved
from ontokit.formats.rdf.xml_writer import XmlSpeller, escape_attribute, namespace_declaration, split_name

_ABOUT, _ID, _RESOURCE, _NODE = (f"{{{RDF}}}{name}" for name in ("about", "ID", "resource", "nodeID"))
_ATTRIBUTE = re.compile(r"""\s+([\w:.-]+)\s*=\s*(?:"[^"]*"|'[^']*')""")


class RdfXmlText(XmlText):
    holds_axioms = False

    def scan(self) -> None:
        super().scan()
        if self.root.node.tag != f"{{{RDF}}}RDF":
            raise UnpatchableError("it has no rdf:RDF element")
        self.base = resolved(self.root.node.get(XML + "base", ""), self.base)
        self.named: dict[Term, list[Element]] = defaultdict(list)
        self.described: dict[str, list[Element]] = defaultdict(list)  # by the label of a blank node
        self.mentioned: set[str] = set()
        for element in self.elements:
            for child in element.children if element is not self.root else ():
                self.mentioned.update([child.node.attrib[_NODE]] if _NODE in child.node.attrib else [])
            if _NODE in element.node.attrib and element.children:
                self.described[element.node.attrib[_NODE]].append(element)
        self.roots: dict[Term, list[Element]] = defaultdict(list)
        for element in self.root.children:
            if name := self._name(element):
                self.named[name].append(element)
            elif element.node.get(_NODE) not in self.mentioned:
                self.roots[self._source(element)].append(element)
        self.is_relative = bool(re.search(r""":(?:about|resource)=["']#|:ID=""", self.text))
        self.runs = self._runs()
        self.gap = self.usual_gap(self.runs.values())

    def _name(self, element: Element, attribute: str = _ABOUT) -> Term:
        node = element.node
        iri = "#" + node.attrib[_ID] if _ID in node.attrib else node.get(attribute)
        return "" if iri is None else "<" + resolved(iri, resolved(node.get(XML + "base", ""), self.base))

    def _source(self, element: Element) -> Term:
        sources = (each for each in element.children if each.node.tag == f"{{{OWL}}}annotatedSource")
        return next((self._name(each, _RESOURCE) for each in sources), "")

    def _span(self, element: Element) -> Span:
        """With the comment above it, if that names it."""
        name, comment = self._name(element), element.comment
        is_headed = name and comment and self.slice(comment)[4:-3].strip().replace("&#45;", "-") == name[1:]
        return Span(comment.start, element.span.end) if comment and is_headed else element.span

    def _descriptions(self, element: Element) -> list[Element]:
        """The elements elsewhere that describe the blank nodes in this one."""

        def labels(each: Element) -> Iterator[str]:
            return (node.attrib[_NODE] for node in each.node.iter() if _NODE in node.attrib)

        found = reachable(
            labels(element), lambda x: (y for e in self.described.get(x, ()) for y in labels(e))
        )
        others = (each for label in found for each in self.described.get(label, ()))
        return [each for each in others if not element.span.start <= each.span.start < element.span.end]

    def _pieces(self, subject: Term) -> Iterator[tuple[Element, str]]:
        for element in [*self.named.get(subject, ()), *self.roots.get(subject, ())]:
            yield element, self.slice(element.span)
        for element in self.named.get(subject, ()):
            attributes = _ATTRIBUTE.finditer(self.slice(element.opening))
            scope = "".join(each[0] for each in attributes if each[1].startswith("xml"))
            opening = f'<_r:Description xmlns:_r="{RDF}" _r:about="{escape_attribute(subject[1:])}"{scope}>'
            for child in element.children:
                yield child, f"{opening}{self.slice(child.span)}</_r:Description>"

    def pieces(self, subject: Term) -> Iterator[tuple[Span, str]]:
        for element, text in self._pieces(subject):
            yield (
                element.span,
                self.document(text + "".join(self.slice(e.span) for e in self._descriptions(element))),
            )

    def erase(self, statements: set[Statement]) -> None:
        for subject in {statement.subject for statement in statements} | {""}:
            for element, _ in self._pieces(subject):
                for each in (element, *self._descriptions(element)) if element.span in self.doomed else ():
                    self.delete_block(self._span(each))

    def _runs(self) -> dict[Term, Span]:
        """Where each entity is first described, with the blank nodes that follow it and belong to it."""
        runs, current = {}, ""
        for element in self.root.children:
            name = self._name(element)
            if name and name not in runs:
                current = name
                runs[name] = self._span(element)
            elif current and (
                current in (name, self._source(element)) or element.node.get(_NODE) in self.mentioned
            ):
                runs[current] = Span(runs[current].start, element.span.end)
            else:
                current = ""
        return runs

    def add(self, subjects: dict[Term, list[Statement]]) -> None:
        parts = {subject: self.wanted.part(statements) for subject, statements in subjects.items()}
        for link in {link for part in parts.values() for _, link, _ in part.triples()}:
            if not split_name(link[1:]):
                raise UnpatchableError(f"the property {link}> does not end in an XML name")
        self._declare_namespaces(
            TripleSet({s: pairs for p in parts.values() for s, pairs in p.statements.items()})
        )
        runs = self.runs
        order = Order(self.root.opening, ((self.key(subject), span) for subject, span in runs.items()))
        model = self.named[max(runs, key=runs.__getitem__)][0] if runs else self.root
        is_headed = self._span(model) != model.span
        for subject in sorted(parts, key=lambda subject: subject not in runs):
            part = TripleSet(parts[subject].statements, self.prefixes)
            speller = XmlSpeller(part, self.indent)
            tops = sorted(
                speller.element(n, self.indent) for n in part.statements if speller.layout.stands_apart(n)
            )
            if subject in part.statements and not self._add_within(subject, speller):
                tops.insert(0, speller.element(subject, self.indent))
            lines = [line for top in tops for line in self._lines(top)]
            if subject in runs:
                self.insert_after(runs[subject], lines)
            elif subject:
                heading = f"{self.indent}<!-- {subject[1:].replace('--', '&#45;&#45;')} -->"
                above = [heading, *self.blank_lines_before(model.span.start)] if is_headed else []
                self.insert_entity(order, subject, above + lines)
            else:
                self.insert_before(self.root.closing, lines)

    def _declare_namespaces(self, additions: TripleSet) -> None:
        """On lines of their own in the root's tag, if it has several; or else on each new element."""
        attributes = list(_ATTRIBUTE.finditer(self.text, *self.root.opening))
        names = [each[1].partition(":")[2] for each in attributes if each[1].partition(":")[0] == "xmlns"]
        # The parser expands any entities in them.
        probes = tree_of(self.document("".join(f"<{name}{':' * bool(name)}x/>" for name in names)))
        own = {name: probe.tag[1:].partition("}")[0] for name, probe in zip(names, probes, strict=True)}
        own = {name: iri for name, iri in own.items() if ":" in iri}
        links = {link for _, link, _ in additions.triples()} | {f"<{OWL}Class"}
        additions.prefixes = own | lacking_prefixes(own, links)
        self.prefixes = XmlSpeller(additions).prefixes
        self.undeclared = {name: iri for name, iri in self.prefixes.items() if own.get(name) != iri}
        starts = (
            each.start(1) for each in reversed(attributes) if self.line_start(each.start(1)) is not None
        )
        if (start := next(starts, None)) is not None:
            lines = [self.indent_of(start) + namespace_declaration(*pair) for pair in self.undeclared.items()]
            self.insert_before(Span(start, start), lines)
            self.undeclared = {}

    def _lines(self, text: str) -> list[str]:
        """A new element, which gets no language from those around it."""
        if self.is_relative:
            text = text.replace(f'="{escape_attribute(self.base)}#', '="#')
        used = [pair for pair in self.undeclared.items() if re.search(rf"[< ]{re.escape(pair[0])}:", text)]
        extra = "".join(" " + namespace_declaration(*pair) for pair in used)
        if self.root.node.get(XML + "lang") and "xml:lang=" not in text.partition(">")[0]:
            extra += ' xml:lang=""'
        return re.sub("/?>", lambda end: extra + end[0], text, count=1).removesuffix("\n").split("\n")

    def _add_within(self, subject: Term, speller: XmlSpeller) -> bool:
        for element in self.named.get(subject, ()):
            is_plain = (
                not re.search(r"\sxml", self.slice(element.opening)) and element.span not in self.doomed
            )
            if is_plain and element.children and self.line_start(element.closing.start) is not None:
                last = {
                    child.node.tag.replace("{", "<").replace("}", ""): child for child in element.children
                }
                indent = self.indent_of(element.children[-1].span.start) or 2 * self.indent
                for link, value in sorted(speller.layout.statements[subject]):
                    anchor = last.get(link, element.children[-1])
                    anchor = anchor if self.ends_line(anchor.span.end) else element.children[-1]
                    self.insert_after(anchor.span, self._lines(speller.statement(link, value, indent)))
                return True
        return False
