"""`ontokit enrich`."""

from typing import Any

import click

import ontokit
from ontokit.cli import enrichment_options, llm_options
from ontokit.cli.verdict import printable
from ontokit.errors import OutputError
from ontokit.settings import DEFAULT_EMBEDDER


@click.command("enrich")
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@click.option("-o", "--output", required=True, metavar="FILE", help="The graph with its new annotations.")
@click.option("--definitions", metavar="FILE", help="Name to definition: a JSON object or two columns.")
@click.option("--language", default="en", show_default=True, help="Of the labels and definitions.")
@click.option("--base-iri", metavar="IRI", help="For names that come from lists.")
@click.option("--embedder", default=DEFAULT_EMBEDDER, metavar="NAME_OR_DIR", help="Chooses among senses.")
@enrichment_options.mining_options
@llm_options.options
def command(inputs: tuple[str, ...], output: str, base_iri: str | None, **values: Any) -> None:
    """Add definitions and synonyms, each with its source."""
    from ontokit.formats import check_output
    from ontokit.formats.rdf import require_writable_as

    enrichment, llm = enrichment_options.settings_from(values), llm_options.settings_from(values)
    if output.lower().endswith((".json", ".txt")):
        raise OutputError("cannot hold annotations", "Choose .owl, .ttl, .nt or .jsonld.", path=output)
    check_output(output)
    graph = ontokit.read(*inputs, base_iri=base_iri)
    require_writable_as(graph, output)
    result = ontokit.enrich(graph, enrichment=enrichment, llm=llm, **values)
    if not llm.dry_run:
        ontokit.write(result.graph, output)
    lines = [*result.notes, "Wrote nothing" if llm.dry_run else f"Wrote {output}"]
    click.echo("\n".join(map(printable, lines)))
