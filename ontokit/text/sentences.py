"""Plain text and Markdown as sentences."""

import html
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Literal

from ontokit.ontology.records import Citation, Document
from ontokit.text.lexicon import is_common, usual_tags

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

Role = Literal["prose", "heading", "item"]

_FRONT_MATTER = re.compile(r"\A---\n[\w-]+:.*?\n(?:---|\.\.\.)\n", re.DOTALL)
_BULLET = re.compile(r"^([ \t]*)[•◦▪‣–][ \t]+", re.MULTILINE)
_FOOTNOTE = re.compile(r"\[\^?\d{1,3}(?:[,–-] ?\d{1,3})*\]")
_NUMBERING = re.compile(r"^\d+(?:\.\d+)*[.)] |^\d+(?:\.\d+)+ ")
_SENTENCE_LIKE = re.compile(r"\b(?:is|are|was|were|has|have)\b|[.:;] ")
_LONGEST_HEADING = 60  # characters
# XML cannot hold the first group, and the second is invisible.
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_INVISIBLE = re.compile("[\u00ad\u200b\ufeff]")
# Each name cites its sentence, so a longer one is read in pieces, which keeps cost and output linear.
LONGEST_SENTENCE = 3000  # characters
_PIECE = re.compile(rf"\S.{{0,{LONGEST_SENTENCE - 2}}}(?=\s|$)|\S{{1,{LONGEST_SENTENCE}}}")
_FRAME = 4  # the parts between commas, at each end of a long list, that may introduce or close it
_LONGEST_ITEM = 100  # characters
_ITEMS_AT_ONCE = 15
_DEEPEST = 200  # Markdown blocks within each other; a level of a list takes two
_HTML_MARKUP = re.compile(r"(?is)<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1>|\Z)|<[^<>]*>")


@dataclass(frozen=True, eq=False, slots=True)
class Sentence:
    document: str
    text: str
    role: Role = "prose"
    lead: "Sentence | None" = field(default=None, repr=False)  # what introduces this item or subheading
    is_fragment: bool = False  # of an overlong sentence

    @property
    def citation(self) -> Citation:
        return Citation(self.document, self.text)


def sentences_of(document: Document, language: str = "en") -> tuple[list[Sentence], int]:
    """The title and sentences without markup, and how many lines were skipped: code, or too deep."""
    text = _BULLET.sub(r"\1- ", _FRONT_MATTER.sub("", _clean(document.text)))
    tokens = _parser().parse(text)
    found = list(_walk(tokens, document.id, language))
    title = " ".join(_clean(document.title).split())
    if title and not (found and found[0].text == title):
        found.insert(0, Sentence(document.id, title, "heading"))
    # The parser drops what lies deeper than its limit.
    skipped = (token.map for token in tokens if token.type == "fence" or token.level == _DEEPEST - 1)
    return found, sum(lines[1] - lines[0] for lines in skipped if lines)


def _clean(text: str) -> str:
    text = _INVISIBLE.sub("", _CONTROL.sub(" ", re.sub(r"\r\n?", "\n", text)))
    return unicodedata.normalize("NFC", text)


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # In plain text an indented paragraph is not code.
    return MarkdownIt("commonmark", {"maxNesting": _DEEPEST}).enable("table").disable("code")


def _walk(tokens: list["Token"], document: str, language: str) -> Iterator[Sentence]:
    leads: list[Sentence | None] = []  # one per open list
    headings: dict[str, Sentence] = {}
    last: Sentence | None = None
    for position, token in enumerate(tokens):
        before = tokens[position - 1]
        if token.type.endswith("_list_open"):
            leads.append(last)
        elif token.type.endswith("_list_close"):
            last = leads.pop()
        elif before.type == "heading_open":
            headings = {tag: heading for tag, heading in headings.items() if tag < before.tag}
            above = headings[max(headings)] if headings else None
            for piece, is_fragment in _pieces(" ".join(_NUMBERING.sub("", _plain(token)).split())):
                yield (last := Sentence(document, piece, "heading", above, is_fragment))
                headings[before.tag] = last
        elif text := _block_text(tokens, position):
            is_item = token.type == "tr_open" or tokens[position - 2].type == "list_item_open"
            for sentence, role in _split(text, language):
                lead = leads[-1] if leads and is_item else None
                for piece, is_fragment in _pieces(sentence):
                    yield (last := Sentence(document, piece, "item" if is_item else role, lead, is_fragment))
                is_item = False


def _split(paragraph: str, language: str) -> Iterator[tuple[str, Role]]:
    """Most line breaks only wrap the text; some end a heading that has no markup, or a sentence."""
    from sentencex import segment

    lines = [" ".join(line.split()) for line in paragraph.splitlines() if line.strip()]
    width = max(map(len, lines), default=0)
    held: list[str] = []
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        is_short = len(line) <= _LONGEST_HEADING and (not following or len(line) < 0.7 * width or width < 30)
        stands_alone = (not held or held[-1][-1] in ".!?:") and not following[:1].islower()
        is_heading = is_short and stands_alone and line[-1].isalnum() and not _SENTENCE_LIKE.search(line)
        held += [] if is_heading else [line]
        if is_heading or not following or _lacks_full_stop(line, following):
            parts = segment(language, " ".join(held)) if held else ()
            yield from ((part.strip(), "prose") for part in parts if part.strip())
            held = []
        if is_heading:
            yield line, "heading"


def _pieces(sentence: str) -> list[tuple[str, bool]]:
    """A sentence in pieces that are short enough, each with whether it is a mere fragment.

    One that is long because of a list is repeated around a few items at a time, so each piece is whole.
    """
    if len(sentence) <= LONGEST_SENTENCE:
        return [(sentence, False)] if sentence else []
    parts = re.split(r"(?<=[,;] )", sentence)
    opening, items, ending = "".join(parts[:_FRAME]), parts[_FRAME:-_FRAME], "".join(parts[-_FRAME:])
    is_list = items and all(
        len(item) <= _LONGEST_ITEM and not _SENTENCE_LIKE.search(item[:-2]) for item in items
    )
    if is_list and len(opening + ending) <= LONGEST_SENTENCE / 2:
        runs = (
            "".join(items[start : start + _ITEMS_AT_ONCE]) for start in range(0, len(items), _ITEMS_AT_ONCE)
        )
        return [(opening + run + ending, False) for run in runs]
    return [(piece, True) for piece in _PIECE.findall(sentence)]


def _lacks_full_stop(line: str, following: str) -> bool:
    first, _, rest = following.partition(" ")
    ends_in_word = usual_tags().get(line.rpartition(" ")[2], "NN")[:2] in ("NN", "VB") and line[-1].isalpha()
    return ends_in_word and first.istitle() and is_common(first.lower()) and rest[:1].islower()


def _block_text(tokens: list["Token"], position: int) -> str:
    """The text of a paragraph, heading or table row that starts here. A row reads "first cell: the rest"."""
    token, before = tokens[position], tokens[position - 1]
    if token.type == "inline" and before.tag not in ("td", "th"):
        return _plain(token)
    if token.type == "html_block":
        return " ".join(html.unescape(_HTML_MARKUP.sub(" ", token.content)).split())
    if token.type == "tr_open" and before.type != "thead_open":
        cells = []
        while tokens[position := position + 1].type != "tr_close":
            if tokens[position].type == "inline" and (cell := _plain(tokens[position])):
                cells.append(cell)
        return ": ".join([*cells[:1], "; ".join(cells[1:])]).removesuffix(": ")
    return ""


def _plain(inline: "Token") -> str:
    parts = (
        "\n" if child.type.endswith("break") else child.content
        for child in inline.children or ()
        if child.type not in ("html_inline", "image")
    )
    return _FOOTNOTE.sub("", "".join(parts)).strip()
