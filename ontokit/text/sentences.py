"""Plain text and Markdown as sentences."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Literal

from ontokit.graph.lists import Document
from ontokit.graph.records import Citation

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

Role = Literal["prose", "heading", "item"]

_FRONT_MATTER = re.compile(r"\A---\n[\w-]+:.*?\n(?:---|\.\.\.)\n", re.DOTALL)
_BULLET = re.compile(r"^([ \t]*)[•◦▪‣–][ \t]+", re.MULTILINE)
_FOOTNOTE = re.compile(r"\[\^?\d{1,3}(?:[,–-] ?\d{1,3})*\]")
# XML cannot hold the first group, and the second is invisible.
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_INVISIBLE = re.compile("[\u00ad\u200b\ufeff]")
# Text without full stops is cut into pieces, which keeps the patterns' cost linear.
_PIECE = re.compile(r"\S.{0,2998}(?=\s|$)|\S{1,3000}")


@dataclass(frozen=True, eq=False, slots=True)
class Sentence:
    document: str
    text: str
    role: Role = "prose"
    lead: "Sentence | None" = field(default=None, repr=False)  # what introduces this item or subheading

    @property
    def citation(self) -> Citation:
        return Citation(self.document, self.text)


def sentences_of(document: Document, language: str = "en") -> list[Sentence]:
    """The title and every sentence, without markup and code."""
    text = _BULLET.sub(r"\1- ", _FRONT_MATTER.sub("", _clean(document.text)))
    found = list(_walk(_parser().parse(text), document.id, language))
    title = " ".join(_clean(document.title).split())
    if title and not (found and found[0].text == title):
        found.insert(0, Sentence(document.id, title, "heading"))
    return found


def _clean(text: str) -> str:
    text = _INVISIBLE.sub("", _CONTROL.sub(" ", re.sub(r"\r\n?", "\n", text)))
    return unicodedata.normalize("NFC", text)


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # In plain text an indented paragraph is not code.
    return MarkdownIt("commonmark").enable("table").disable("code")


def _walk(tokens: list["Token"], document: str, language: str) -> Iterator[Sentence]:
    from sentencex import segment

    leads: list[Sentence | None] = []  # one per open list
    headings: dict[str, Sentence] = {}
    last: Sentence | None = None
    for position, token in enumerate(tokens):
        if token.type.endswith("_list_open"):
            leads.append(last)
        elif token.type.endswith("_list_close"):
            leads.pop()
            last = None
        elif (text := _block_text(tokens, position)) and tokens[position - 1].type == "heading_open":
            level = tokens[position - 1].tag
            headings = {tag: heading for tag, heading in headings.items() if tag < level}
            above = headings[max(headings)] if headings else None
            for piece in _PIECE.findall(text):
                yield (last := Sentence(document, piece, "heading", above))
                headings[level] = last
        elif text:
            is_item = token.type == "tr_open" or tokens[position - 2].type == "list_item_open"
            pieces = (piece for part in segment(language, text) for piece in _PIECE.findall(part.strip()))
            for number, piece in enumerate(pieces):
                if is_item and not number:
                    yield (last := Sentence(document, piece, "item", leads[-1] if leads else None))
                else:
                    yield (last := Sentence(document, piece))


def _block_text(tokens: list["Token"], position: int) -> str:
    """The text of a paragraph, heading or table row that starts here. A row reads "first cell: the rest"."""
    token, before = tokens[position], tokens[position - 1]
    if token.type == "inline" and before.tag not in ("td", "th"):
        return _plain(token)
    if token.type == "html_block":
        return " ".join(re.sub(r"(?s)<(!--|script|style).*|<[^<>]*>", " ", token.content).split())
    if token.type == "tr_open" and before.type != "thead_open":
        cells = []
        while tokens[position := position + 1].type != "tr_close":
            if tokens[position].type == "inline" and (cell := _plain(tokens[position])):
                cells.append(cell)
        return ": ".join([*cells[:1], "; ".join(cells[1:])]).removesuffix(": ")
    return ""


def _plain(inline: "Token") -> str:
    parts = (
        " " if child.type.endswith("break") else child.content
        for child in inline.children or ()
        if child.type not in ("html_inline", "image")
    )
    return " ".join(_FOOTNOTE.sub("", "".join(parts)).split())
