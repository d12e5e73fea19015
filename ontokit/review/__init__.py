"""The curator's loop: suggestions out, as a table or a report, and decisions back into the ontology."""

from ontokit.review.annotations import rejected_links, suggestions_in
from ontokit.review.decisions import Review, apply_decisions, review_decisions
from ontokit.review.kgcl import write_kgcl
from ontokit.review.report import write_report
from ontokit.review.robot_template import check_template_output, write_robot_template
from ontokit.review.table import check_table_output, read_decisions, read_suggestions, write_suggestions

__all__ = [
    "Review",
    "apply_decisions",
    "check_table_output",
    "check_template_output",
    "read_decisions",
    "read_suggestions",
    "rejected_links",
    "review_decisions",
    "suggestions_in",
    "write_kgcl",
    "write_report",
    "write_robot_template",
    "write_suggestions",
]
