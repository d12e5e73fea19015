"""Programs that follow the manual of release 0.1.0 keep working. Add to these lists; never shorten them."""

import inspect
import pkgutil

import pytest

import ontokit
from ontokit.cli import commands

NAMES = """
Decision EnrichmentSettings Finding InputError IrisSettings LlmSettings Match ModelError OK.confidence
OntokitError OutputError Outputs Result Settings Status.ADDED Status.PROPOSED Status.BLOCKED Suggestion
Validation Verdict check convert enrich evaluate learn read showing_progress split write
formats.rdf.carry_over review.apply_decisions review.read_decisions review.rejected_links review.write_report
review.write_robot_template review.write_suggestions settings.EnrichmentSettings settings.LlmSettings
settings.iris.IrisSettings
"""
RESULT = """
graph additions suggestions predictions validation tasks unplaced matches held_out settings summary write
"""
OPTIONS = {
    "learn": "-o --output --train --extend --types --relations --definitions --task --effort "
    "--min-confidence --only-new --predictions --suggestions --decisions --report "
    "--robot-template --shapes --base-iri --language --model --embedder --save-model "
    "--load-model --seed --timeout --reasoner-timeout --recipe --sources --synonyms "
    "--contact --wordnet --service-url --service-timeout --augment --variant-map --llm "
    "--llm-reviewer --llm-url --llm-key-variable --llm-domain --llm-reasoning "
    "--llm-dry-run --llm-max-requests --llm-concurrency --llm-batch-size --llm-max-tokens "
    "--llm-token-field --llm-timeout --iris-augment --no-iris-augment --iris-definitions "
    "--no-iris-definitions --iris-filter --no-iris-filter --iris-epochs --iris-batch-size "
    "--iris-learning-rate --iris-weight-decay --iris-warmup --iris-max-length "
    "--iris-negatives --iris-positive-weight --iris-type-weights --iris-neighbours "
    "--iris-dev-share --iris-checkpoints --iris-checkpoint-seconds --iris-threshold",
    "check": "--shapes --timeout --reasoner-timeout --language --all",
    "convert": "-o --output --base-iri --relations --documents --lossy",
    "enrich": "-o --output --definitions --language --base-iri --embedder --sources --synonyms "
    "--contact --wordnet --service-url --service-timeout --llm --llm-reviewer --llm-url "
    "--llm-key-variable --llm-domain --llm-reasoning --llm-dry-run --llm-max-requests "
    "--llm-concurrency --llm-batch-size --llm-max-tokens --llm-token-field --llm-timeout",
    "evaluate": "--train",
    "split": "-o --output --by --fraction --seed --language",
}
# The arguments of each function and record, in their order.
ARGUMENTS = {
    "learn": "graph train extend types relations definitions decisions shapes outputs settings",
    "read": "base_iri as_documents role relations",
    "write": "graph path lossy",
    "convert": "inputs output base_iri as_documents relations lossy",
    "check": "graph shapes timeout language",
    "enrich": "graph definitions enrichment llm language embedder",
    "evaluate": "predictions key train",
    "split": "ontology folder by fraction seed language",
    "showing_progress": "shown",
    "Decision": "suggestion accepted place",
    "Outputs": "ontology only_new predictions suggestions report robot_template",
    "Settings": "effort recipe tasks min_confidence model embedder save_model load_model language "
    "base_iri seed reasoner_timeout enrichment llm iris",
    "EnrichmentSettings": "sources synonyms augment service_timeout variant_map contact wordnet service_urls",
    "LlmSettings": "models reviewer base_url key_variable domain reasoning dry_run max_requests "
    "concurrency batch_size max_tokens token_field timeout",
    "IrisSettings": "augment definitions filter epochs batch_size learning_rate weight_decay warmup "
    "max_length negatives positive_weight type_weights neighbours dev_share thresholds "
    "checkpoints checkpoint_seconds",
    "Suggestion": "subject subject_label predicate object object_label confidence status evidence",
    "Finding": "check message is_violation subject explanation in_input",
    "Validation": "consistent findings unfinished unresolved_imports",
}


def test_every_name_can_be_imported():
    for name in NAMES.split():
        assert pkgutil.resolve_name(f"ontokit.{name}") is not None


@pytest.mark.parametrize("command", OPTIONS)
def test_a_command_keeps_its_options(command):
    options = commands.get_command(None, command).params
    assert set(OPTIONS[command].split()) <= {
        flag for one in options for flag in one.opts + one.secondary_opts
    }


@pytest.mark.parametrize("name", ARGUMENTS)
def test_a_function_or_record_keeps_its_arguments_and_needs_no_more(name):
    old, parameters = ARGUMENTS[name].split(), inspect.signature(getattr(ontokit, name)).parameters
    assert set(old) <= parameters.keys()
    by_place = [key for key, one in parameters.items() if one.kind is one.POSITIONAL_OR_KEYWORD]
    assert by_place[: len(old)] == [key for key in old if key in by_place]
    needed = {
        key for key, one in parameters.items() if one.default is one.empty and "VAR" not in one.kind.name
    }
    assert needed <= set(old)


def test_a_result_keeps_its_attributes(root):
    names = {"types": ["bass saxophone", "violoncello"]}
    result = ontokit.learn(names, extend=root / "ontologies" / "instruments.ttl", effort="fast")
    assert all(getattr(result, name) is not None for name in RESULT.split())
    assert result.matches[0].entity.endswith("INS_0000011")
