"""`ontokit enrich`."""

from pathlib import Path
from typing import Any

import click

import ontokit
from ontokit.cli import echo
from ontokit.cli.check import printable
from ontokit.cli.options import LLM, MINING, Command, option, take
from ontokit.errors import OutputError
from ontokit.files import InputFiles, is_same_file, require_writable
from ontokit.settings import DEFAULT_EMBEDDER, EnrichmentSettings, LlmSettings

_OWN = [
    option(
        "-o",
        "--output",
        required=True,
        metavar="FILE",
        text="The result: .owl, .ttl, .nt, .jsonld, or INPUT's syntax.",
    ),
    option("--definitions", metavar="FILE", text="Name to definition: a JSON object or two columns."),
    option("--language", default="en", show_default=True, text="Of the labels and definitions."),
    option("--base-iri", metavar="IRI", text="For names that come from lists."),
    option("--embedder", default=DEFAULT_EMBEDDER, metavar="NAME_OR_DIR", text="Chooses among senses."),
]


@click.command("enrich", cls=Command, params=[*_OWN, *MINING, *LLM])
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
def command(inputs: tuple[str, ...], output: str, base_iri: str | None, **values: Any) -> None:
    """Add definitions and synonyms, each with its source."""
    from ontokit.formats import rdf
    from ontokit.formats.writing import imported_files

    enrichment, llm = take(EnrichmentSettings, values), take(LlmSettings, values, "llm_")
    if output.lower().endswith((".json", ".txt")):
        raise OutputError("cannot hold annotations", "Choose .owl, .ttl, .nt or .jsonld.", path=output)
    files = InputFiles(main=inputs, options=[values["definitions"], values["embedder"]])
    graph = ontokit.read(*inputs, base_iri=base_iri)
    ontologies = [Path(path) for path in inputs if rdf.sniff(path)]
    in_place = [path for path in ontologies if is_same_file(path, output)]
    source = next(iter(in_place or ontologies), None)
    replacing = [output] if in_place else []
    files.add("imports", imported_files(ontologies) if rdf.sniff(output) else [])
    files.require_safe(output, in_place=replacing)
    require_writable(output)
    rdf.require_writable_as(graph, output, source)

    result = ontokit.enrich(graph, enrichment=enrichment, llm=llm, **values)
    lines = [*result.notes, "Wrote nothing"]
    if not llm.dry_run:
        with files.writing(output, in_place=replacing):
            lines = [*result.notes, *rdf.write_ontology(result.graph, output, source), f"Wrote {output}"]
    echo("\n".join(map(printable, lines)))
