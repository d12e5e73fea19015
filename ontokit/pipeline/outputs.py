"""The files that a run writes, and the checks that spare the user a late failure or a lost file."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path

from ontokit.errors import OutputError
from ontokit.files import PathLike, require_writable


@dataclass(frozen=True)
class Outputs:
    """Where to write a result. Each file's extension chooses its format."""

    ontology: PathLike | None = None
    only_new: bool = False  # write just the additions there, as a module
    predictions: PathLike | None = None
    suggestions: PathLike | None = None
    report: PathLike | None = None
    robot_template: PathLike | None = None

    def files(self) -> dict[str, Path]:
        values = ((field.name, getattr(self, field.name)) for field in fields(self))
        return {name: Path(value) for name, value in values if value is not None and name != "only_new"}

    def check(self) -> None:
        from ontokit.formats.rdf import syntax_for
        from ontokit.formats.submission import check_submission
        from ontokit.review import check_table_output, check_template_output

        files = self.files()
        if self.ontology is not None:
            if files["ontology"].suffix.lower() == ".json":
                remedy = "Name an ontology such as out.owl, and give --predictions for challenge JSON."
                raise OutputError("ontokit does not write an ontology as .json", remedy, path=self.ontology)
            syntax_for(self.ontology)
        if self.report is not None and files["report"].suffix.lower() not in (".html", ".htm"):
            raise OutputError("is not the name of a web page", "End it in .html.", path=self.report)
        checks = {
            "predictions": check_submission,
            "suggestions": check_table_output,
            "robot_template": check_template_output,
        }
        for name, path in files.items():
            checks.get(name, require_writable)(path)
            if sum(_is_same(path, other) for other in files.values()) > 1:
                raise OutputError("is named for two outputs", "Give each its own file.", path=path)

    def require_apart(self, inputs: Mapping[str, list[Path]]) -> None:
        """Refuse to overwrite any of the input files, which come by role, unless nothing would be lost."""
        from ontokit.formats.rdf import sniff

        # A whole output holds all of INPUT and --extend; a module holds INPUT, unless it extends INPUT.
        held = [*inputs["main"], *inputs["extend"]]
        if self.only_new:
            is_module = inputs["extend"] and not any(
                _is_same(a, b) for a in inputs["main"] for b in inputs["extend"]
            )
            held = inputs["main"] if is_module else []
        kept = {"ontology": [path for path in held if sniff(path)], "suggestions": inputs["decisions"]}
        for name, path in self.files().items():
            if any(_is_same(path, other) for other in kept.get(name, ())):
                continue
            for role, sources in inputs.items():
                if any(_is_same(path, source) for source in sources):
                    what = "a file that the ontology imports" if role == "imports" else "also an input"
                    raise OutputError(f"is {what}, and would be lost", "Choose another name.", path=path)


def _is_same(first: Path, second: Path) -> bool:
    return (
        first.samefile(second) if first.exists() and second.exists() else first.resolve() == second.resolve()
    )
