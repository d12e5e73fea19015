"""The HTML report: one file that needs nothing else and asks the network for nothing."""

import base64
import hashlib
import html
import json
from collections.abc import Collection, Mapping, Sequence
from importlib.resources import files
from string import Template

from rdflib import Graph, URIRef

from ontokit.files import PathLike, atomic
from ontokit.ontology.axioms import Link
from ontokit.ontology.citations import citations_of
from ontokit.ontology.records import Citation, HeldOut, Suggestion, Validation
from ontokit.review.report.data import checks_data, curve_data, ontology_data, title_of

# One script in the page, so later files use what earlier ones define.
_SCRIPTS = (
    "dom",
    "rows",
    "model",
    "decisions",
    "queue",
    "tree",
    "picking",
    "detail",
    "checks",
    "plot",
    "main",
)


def write_report(
    path: PathLike,
    graph: Graph,
    suggestions: Sequence[Suggestion],
    validation: Validation,
    held_out: Sequence[HeldOut] = (),
    *,
    imports: Sequence[Graph] = (),
    new_entities: Collection[URIRef] = (),
    citations: Mapping[Link | URIRef, Sequence[Citation]] | None = None,
    notes: Sequence[str] = (),
    title: str = "",
    language: str = "en",
) -> None:
    """Write the page on which a curator reviews `suggestions`.

    Args:
        path: The .html file.
        graph: The ontology after the run.
        suggestions: Such as `Result.suggestions`.
        validation: The checks' findings.
        held_out: Each task's results on held-out examples, for the precision plot.
        imports: What the ontology imports.
        new_entities: The entities to mark as new.
        citations: The sentences behind links and entities. By default, the graph's own.
        notes: Lines about the run.
        title: By default, the ontology's label.
        language: Of the labels.

    Raises:
        OutputError: The file cannot be written.

    Example:
        >>> write_report("report.html", Graph().parse("ontologies/instruments.ttl"), [], Validation())
    """
    title = title or title_of(graph, language)
    cited = citations_of(graph) if citations is None else citations
    data = {
        **ontology_data([graph, *imports], suggestions, set(new_entities), cited, language),
        "checks": checks_data(validation),
        "curves": [curve_data(task) for task in held_out if len(task.confidence)],
        "notes": list(notes),
    }
    # With "<" escaped, no name can end the script element that holds the data.
    embedded = json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    style = _part("style.css")
    script = '"use strict";\n' + "\n".join(_part(f"{name}.js") for name in _SCRIPTS)
    page = Template(_part("page.html")).substitute(
        title=html.escape(title),
        report_id=hashlib.sha256(_encoded(embedded)).hexdigest()[:16],
        data=embedded,
        style=style,
        style_hash=_policy_hash(style),
        script=script,
        script_hash=_policy_hash(script),
    )
    with atomic(path) as scratch:
        scratch.write_bytes(_encoded(page))


def _part(name: str) -> str:
    return (files(__name__) / "page" / name).read_text("utf-8")


def _encoded(text: str) -> bytes:
    return text.encode("utf-8", "backslashreplace")


def _policy_hash(text: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(_encoded(text)).digest()).decode()
