"""`ontokit convert`."""

import click

import ontokit
from ontokit.cli import echo


@click.command("convert", short_help="Convert between lists, challenge JSON and RDF; nothing is learned.")
@click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
@click.option(
    "-o",
    "--output",
    required=True,
    metavar="OUT",
    help="A .owl, .rdf, .ttl, .nt, .jsonld, .json, .jsonl or .txt file, or a folder.",
)
@click.option("--base-iri", metavar="IRI", help="What new IRIs start with.")
@click.option("--relations", metavar="FILE", help="How the relations in the rows are modelled.")
@click.option("--documents", "as_documents", is_flag=True, help="Read a .txt file as prose, not as names.")
@click.option("--lossy", is_flag=True, help="Write JSON or a folder even if rows cannot hold it all.")
def command(
    inputs: tuple[str, ...],
    output: str,
    base_iri: str | None,
    relations: str | None,
    as_documents: bool,
    lossy: bool,
) -> None:
    """Write INPUT in the format that OUT's extension names. A further .gz packs an ontology.

    A .txt output lists the classes; one named terms.txt lists the individuals, and one named
    relations.txt the relations. A folder gets a challenge folder back, or else terms.txt, types.txt
    and a JSON file for each kind of row.
    """
    ontokit.convert(
        inputs, output, base_iri=base_iri, as_documents=as_documents, relations=relations, lossy=lossy
    )
    echo(f"Wrote {output}")
