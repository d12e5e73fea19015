"""XML through expat, which opens no other file here and limits how far entities may expand."""

from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from ontokit.formats.rdf.syntax import MAX_NESTING, Fault, too_deep

XML = "http://www.w3.org/XML/1998/namespace"
# Parts a name's namespace from its local name. No XML file can hold this character.
SEPARATOR = "\x01"


def new_parser() -> expat.XMLParserType:
    parser = expat.ParserCreate(namespace_separator=SEPARATOR)
    parser.buffer_text = True
    # Beside an external DTD, expat would silently drop the entities that it cannot know.
    parser.ExternalEntityRefHandler = parser.NotStandaloneHandler = _refuse_external
    return parser


def feed(parser: expat.XMLParserType, data: bytes) -> None:
    """Parse `data`. Every `Fault`, a handler's too, gets its line."""
    try:
        # A blank line before the XML declaration is a common slip of copy and paste.
        parser.Parse(data.lstrip(), True)
    except Fault as fault:
        fault.line = parser.CurrentLineNumber
        raise
    except expat.ExpatError as error:
        reason = expat.ErrorString(error.code)
        if "amplification" in reason:
            problem = "has XML entities that expand past the limit of 100 times its size"
            raise Fault(problem, error.lineno, "Remove the nested entities from its DOCTYPE.") from None
        remedy = "Mend it there, or check that the file is whole and in the encoding that it declares."
        raise Fault(f"is not well-formed XML: {reason}", error.lineno, remedy) from None
    except (ValueError, LookupError) as error:
        raise Fault(f"has an encoding that cannot be read ({error})", 1, "Save it as UTF-8.") from None


def element_tree(data: bytes, external_dtd: bool = False) -> Element:
    """The root, with local names as tags. With `external_dtd`, a DTD may be named, but is not read."""
    parser, builder, open_tags = new_parser(), TreeBuilder(), []

    def start(name: str, attributes: dict[str, str]) -> None:
        open_tags.append(name.rpartition(SEPARATOR)[2])
        if len(open_tags) > MAX_NESTING:
            raise too_deep(MAX_NESTING)
        builder.start(open_tags[-1], attributes)

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: builder.end(open_tags.pop())
    parser.CharacterDataHandler = builder.data
    if external_dtd:
        parser.NotStandaloneHandler = None
    feed(parser, data)
    return builder.close()


def _refuse_external(*_: object) -> int:
    problem = "relies on an external XML entity or DTD, and ontokit opens none"
    raise Fault(problem, remedy="Put its text in the file itself.")
