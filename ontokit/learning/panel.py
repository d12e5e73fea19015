"""Which scorers give a second opinion on a draft, and how much each counts."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from ontokit.learning.deberta_scorer import DebertaScorer
from ontokit.learning.draft import Draft, held_out_of
from ontokit.learning.llm_judge import LlmJudge
from ontokit.learning.opinions import blended, set_apart, vouch, weigh
from ontokit.learning.profiles import Profiles
from ontokit.learning.store import ModelStore
from ontokit.learning.task import Scorer, Task
from ontokit.settings import Settings

if TYPE_CHECKING:
    from ontokit.models.llm import LlmClient

_FEWEST_EXAMPLES = 30  # to train a scorer on most of them and weigh it on the rest


def will_fine_tune(tasks: Sequence[Task], settings: Settings) -> bool:
    return _wants_deberta(settings) and any(len(task.known) >= _FEWEST_EXAMPLES for task in tasks)


def _wants_deberta(settings: Settings) -> bool:
    return settings.effort != "fast" and not settings.llm.dry_run


class Panel:
    def __init__(
        self, profiles: Profiles, settings: Settings, store: ModelStore, llm: "LlmClient | None"
    ) -> None:
        self.index, self.embed = profiles.index, profiles.embed
        self.settings, self.store, self.llm = settings, store, llm

    def hear(self, drafts: Sequence[Draft]) -> None:
        """Revises each draft in place."""
        for number, draft in enumerate(drafts):
            examples = sum(len(other.task.known) for other in drafts if other.task.kind == draft.task.kind)
            deberta = DebertaScorer(self.settings, share=len(draft.task.known) / max(examples, 1))
            judge = LlmJudge(self.llm, self.embed, tasks_left=len(drafts) - number) if self.llm else None
            self._hear(draft, deberta, judge)

    def _hear(self, draft: Draft, deberta: DebertaScorer, judge: LlmJudge | None) -> None:
        task, weights, settings = draft.task, draft.tuning.weights, self.settings
        wants_deberta = _wants_deberta(settings)
        scorers: list[Scorer] = [deberta] if wants_deberta else []
        scorers += [judge] if judge else []
        # A saved weight was earned by whichever LLM was named then.
        weights.pop(LlmJudge.name, None)
        part = f"{task.kind}/{task.name}/deberta"
        if draft.quizzes and len(task.known) >= _FEWEST_EXAMPLES:
            self._examine(draft, scorers)
            if settings.save_model and deberta.name in weights:
                deberta.save(self.store, part)
        else:
            if wants_deberta and deberta.name in weights:
                deberta.load(self.store, part)
            elif wants_deberta and draft.quizzes:
                draft.notes.append(f"{task.name}: too few examples ({len(task.known)}) to fine-tune DeBERTa")
            if judge:
                self._record(
                    draft, judge, vouch(self.index, task, judge, draft.shortlist), "the surest answers"
                )
        for scorer in scorers:
            if scorer.name in weights or settings.llm.dry_run:
                opinions = scorer.score(self.index, task, draft.shortlist)
                if len(opinions.pairs) and scorer.name in weights:
                    draft.shortlist = blended(task, draft.shortlist, opinions, np.array(weights[scorer.name]))
                    draft.methods.append(scorer.name)

    def _examine(self, draft: Draft, scorers: Sequence[Scorer]) -> None:
        """Train each scorer on most of the examples, and let the rest decide how much it counts."""
        if scorers:
            taught, lessons, exam = set_apart(draft.task, draft.quizzes)
        for scorer in scorers:
            scorer.fit(self.index, taught, lessons.shortlist, lessons.correct)
            weights, exam = weigh(self.index, taught, scorer, exam)
            self._record(draft, scorer, weights, "held-out examples")
            if weights is not None:
                draft.tuning.held_out = held_out_of(draft.task, [exam], draft.tuning.cut)

    def _record(self, draft: Draft, scorer: Scorer, weights: np.ndarray | None, test: str) -> None:
        if weights is not None:
            draft.tuning.weights[scorer.name] = weights.tolist()
        elif not self.settings.llm.dry_run:
            draft.notes.append(
                f"{draft.task.name}: nothing on {test} showed that {scorer.name} helps, so it has no say"
            )
