"""The files that a run writes: checked before the work, and written after it, all of them or none."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ontokit.errors import OutputError
from ontokit.files import InputFiles, PathLike, is_same_file, require_writable

if TYPE_CHECKING:
    from rdflib import Graph

    from ontokit.pipeline.result import Result
    from ontokit.settings import Settings


@dataclass(frozen=True)
class Outputs:
    """Where to write a result. Each file's extension chooses its format.

    Args:
        ontology: The grown ontology. In the syntax of the file that it grew from, it is that file, patched.
        only_new: Write just the additions to `ontology`, as a module.
        predictions: The answers as a challenge submission (.json).
        suggestions: The review table (.tsv, .csv or .xlsx).
        report: The review page (.html).
        robot_template: The additions as a ROBOT template (.tsv or .csv).
        kgcl: The changes as KGCL commands.

    >>> list(Outputs("grown.ttl", report="report.html").files())
    ['ontology', 'report']
    """

    ontology: PathLike | None = None
    only_new: bool = False
    predictions: PathLike | None = None
    suggestions: PathLike | None = None
    report: PathLike | None = None
    robot_template: PathLike | None = None
    kgcl: PathLike | None = None

    def files(self) -> dict[str, Path]:
        """The files that were asked for, by field."""
        values = ((field.name, getattr(self, field.name)) for field in fields(self))
        return {name: Path(value) for name, value in values if value is not None and name != "only_new"}

    def check(self, inputs: InputFiles | None = None, model_folder: PathLike | None = None) -> None:
        """Fail now, not after the work, if a file cannot be written or would replace one of `inputs`."""
        from ontokit.formats.rdf import syntax_for
        from ontokit.learning.store import MANIFEST
        from ontokit.review import check_table_output, check_template_output

        inputs, files = inputs or InputFiles(), self.files()
        model = [] if model_folder is None else [model_folder, Path(model_folder) / MANIFEST]
        inputs.require_safe(*files.values(), *model, in_place=[*self._in_place(inputs), *model[1:]])
        if self.ontology is not None:
            if files["ontology"].suffix.lower() == ".json" and not self._in_place(inputs):
                remedy = "Name an ontology such as out.owl, and give --predictions for challenge JSON."
                raise OutputError("ontokit does not write an ontology as .json", remedy, path=self.ontology)
            syntax_for(self.ontology, self._source(inputs))
        if self.report is not None and files["report"].suffix.lower() not in (".html", ".htm"):
            raise OutputError("is not the name of a web page", "End it in .html.", path=self.report)
        if self.predictions is not None and files["predictions"].suffix.lower() != ".json":
            remedy = "End the name with .json."
            raise OutputError("predictions are written as JSON", remedy, path=self.predictions)
        checks = {"suggestions": check_table_output, "robot_template": check_template_output}
        for name, path in files.items():
            checks.get(name, require_writable)(path)

    def check_ontology(self, graph: "Graph", inputs: InputFiles) -> None:
        """Fail now if the ontology's file cannot hold all of `graph`, the ontology that is to grow."""
        from ontokit.formats.rdf import require_writable_as

        if self.ontology is not None and not self.only_new:
            require_writable_as(graph, self.ontology, self._source(inputs))

    def _held(self, inputs: InputFiles) -> list[Path]:
        """The given ontology files of which the output holds everything."""
        from ontokit.formats.rdf import sniff

        main, extend = inputs["main"], inputs["extend"]
        if not self.only_new:
            return list(filter(sniff, [*extend, *main]))
        # A module holds INPUT, unless it extends INPUT.
        is_module = extend and not any(is_same_file(one, other) for one in main for other in extend)
        return list(filter(sniff, main)) if is_module else []

    def _source(self, inputs: InputFiles) -> Path | None:
        """The file of which the ontology's is a new version."""
        held = self._held(inputs)
        same = [path for path in held if self.ontology is not None and is_same_file(path, self.ontology)]
        return next(iter(same or held), None)

    def _in_place(self, inputs: InputFiles) -> list[Path]:
        """The outputs that replace an input and lose nothing of it."""
        kept = {"ontology": self._held(inputs), "suggestions": inputs["decisions"]}
        return [
            path
            for name, path in self.files().items()
            if any(is_same_file(path, other) for other in kept.get(name, ()))
        ]


def input_files(sources: Mapping[str, Iterable[object]], settings: "Settings") -> InputFiles:
    """The files among a run's sources, which come by role, and those that its settings name."""
    from rdflib import Graph

    from ontokit.formats.rdf import files_of
    from ontokit.formats.writing import imported_files

    named = (settings.load_model, settings.model, settings.embedder, settings.enrichment.variant_map)
    inputs = InputFiles(settings=[*named, settings.enrichment.wordnet])
    for role, each in sources.items():
        for source in each:
            inputs.add(role, files_of(source) if isinstance(source, Graph) else [source])
    inputs.add("imports", imported_files(inputs["shapes"]))
    return inputs


def write_result(result: "Result", outputs: Outputs | PathLike, inputs: InputFiles) -> list[str]:
    """Write every file or none, and return the lines that tell the user of them."""
    from ontokit.formats.json_rows import write_json
    from ontokit.formats.rdf import write_ontology
    from ontokit.review import write_kgcl, write_report, write_robot_template, write_suggestions

    outputs = outputs if isinstance(outputs, Outputs) else Outputs(outputs)
    outputs.check(inputs)
    files = outputs.files().values()
    context: dict[str, Any] = {
        "imports": [result.ontology.imports],
        "new_entities": result.new_entities,
        "language": result.settings.language,
    }
    lines = ["Wrote " + ", ".join(map(str, files))] if files else []
    with inputs.writing(*files, in_place=outputs._in_place(inputs)):
        if outputs.ontology is not None:
            graph = result.additions if outputs.only_new else result.graph
            lines += write_ontology(graph, outputs.ontology, outputs._source(inputs))
            if outputs.only_new and result.module is not None:
                lines.append(f"To use the additions, import <{result.module}>")
        if outputs.predictions is not None:
            write_json(result.predictions, outputs.predictions)
        if outputs.suggestions is not None:
            own: dict[str, Any] = context | {"new_entities": result.minted}
            if kept := write_suggestions(result.suggestions, outputs.suggestions, result.graph, **own):
                lines.append(f"Kept the {kept:,} decisions that {outputs.suggestions} held")
        if outputs.robot_template is not None:
            # After a review, the template is still for the ontology that the reviewed run grew.
            changes = result.changes if result.tasks else None
            lines += write_robot_template(outputs.robot_template, result.graph, changes, **context)
        if outputs.kgcl is not None:
            imports, language = context["imports"], context["language"]
            lines += write_kgcl(
                outputs.kgcl, result.graph, result.changes, imports=imports, language=language
            )
        if outputs.report is not None:
            findings = (result.suggestions, result.validation, result.held_out)
            write_report(outputs.report, result.graph, *findings, notes=result.summary, **context)
    return lines
