"""`ontokit check`, and a validation as text and as an exit status, which `learn` prints too."""

from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

import click

import ontokit
from ontokit.cli import echo

if TYPE_CHECKING:
    from ontokit.ontology.records import Finding, Validation

_MOST_VIOLATIONS = 50  # shown of each kind
_MOST_WARNINGS = 3

SHAPES = click.option(
    "--shapes",
    metavar="FILE",
    multiple=True,
    type=click.Path(path_type=Path, readable=False),
    help="Your own SHACL shapes, run besides ontokit's. Repeatable.",
)
TIMEOUT = click.option(
    "--timeout",
    "--reasoner-timeout",
    metavar="SECONDS",
    type=click.FloatRange(min=0, min_open=True),
    default=120,
    show_default=True,
    help="End the reasoner after this long, and call the ontology unchecked.",
)


@click.command("check")
@click.argument("file", type=click.Path(path_type=Path))
@SHAPES
@TIMEOUT
@click.option(
    "--language", metavar="TAG", default="en", show_default=True, help="Language of the labels shown."
)
@click.option(
    "--all", "everything", is_flag=True, help="List every finding, not only the first of each kind."
)
def command(file: Path, shapes: tuple[Path, ...], timeout: float, language: str, everything: bool) -> None:
    """Check any ontology with the rustdl and HermiT reasoners and SHACL shapes.

    \b
    Exit status: 0 passed; 1 a check failed;
    2 bad usage or input; 3 a check could not finish.
    """
    validation = ontokit.check(file, shapes=shapes, timeout=timeout, language=language)
    print_validation(validation, everything=everything)
    click.get_current_context().exit(exit_status(validation))


def exit_status(validation: "Validation") -> int:
    return {"passed": 0, "failed": 1, "unchecked": 3}[validation.verdict]


def print_validation(validation: "Validation", *, everything: bool = False) -> None:
    """Print the findings by kind, then the verdict, on stdout."""
    findings = sorted(validation.findings, key=_heading)
    for (rank, check), group in groupby(findings, _heading):
        title = ("Violation", "Warning, already in the input", "Warning")[rank]
        _print_group(f"{title}: {check}", list(group), everything=everything)
    for iri in validation.unresolved_imports:
        echo(f"Import not found: {printable(iri)}")
    for reason in validation.unfinished:
        echo(f"Not finished: {printable(reason)}")

    violations = sum(_heading(finding)[0] == 0 for finding in findings)
    unsatisfiable = sum(finding.check == "unsatisfiable" for finding in findings)
    parts = {True: ["consistent"], False: ["inconsistent"], None: ["the logic is unchecked"]}[
        validation.consistent
    ]
    if validation.consistent or unsatisfiable:
        parts.append(_count(unsatisfiable, "unsatisfiable class", "es"))
    logical = [finding for finding in findings if finding.check in ("inconsistent", "unsatisfiable")]
    if logical and all(finding.in_input for finding in logical):
        parts[-1] += " (as in the input)"
    parts += [_count(violations, "violation"), _count(len(findings) - violations, "warning")]
    outcome = "could not finish" if validation.verdict == "unchecked" else validation.verdict
    by = f" Reasoned by {' and '.join(validation.reasoners)}." if validation.reasoners else ""
    echo(f"Checks {outcome}: {', '.join(parts)}.{by}")
    if missing := len(validation.unresolved_imports):
        remedy = "Imports are sought beside the ontology and in its catalog-v001.xml, never fetched."
        echo(f"This verdict excludes {_count(missing, 'unresolved import')}. {remedy}")


def _heading(finding: "Finding") -> tuple[int, str]:
    return (1 if finding.in_input else 0 if finding.is_violation else 2, finding.check)


def _print_group(title: str, findings: list["Finding"], *, everything: bool) -> None:
    is_new_violation = findings[0].is_violation and not findings[0].in_input
    shown = findings if everything else findings[: _MOST_VIOLATIONS if is_new_violation else _MOST_WARNINGS]
    echo(f"{printable(title)} ({len(findings)})")
    for finding in shown:
        echo(f"  {printable(finding.message)}")
        for line in finding.explanation:
            echo(f"      {printable(line)}")
    if more := len(findings) - len(shown):
        echo(f"  and {more} more, which `ontokit check --all` lists")


def _count(number: int, noun: str, plural: str = "s") -> str:
    return f"{number or 'no'} {noun}{'' if number == 1 else plural}"


def printable(text: str) -> str:
    """A label must not move the terminal's cursor or start a line of its own."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)
