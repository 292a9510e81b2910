from collections.abc import Sequence
from typing import Any

import numpy as np

from corpus.names import name_key
from scoring.analyses.findings import Findings
from scoring.analyses.scales.data import Questionnaire
from scoring.analyses.scales.report import scales_report
from scoring.progress import Progress
from scoring.stats.alpha import cronbach_alpha, feldt_interval, item_analysis
from scoring.stats.intervals import Floats
from scoring.stats.sparse_icc import Layout, sparse_iccs
from studies.scales.answers import Answers


def compute(data: Questionnaire, parameters: dict[str, Any], progress: Progress) -> Findings:
    scales = []
    for done, answers in enumerate(data.scales):
        progress(done / len(data.scales), answers.name)
        scales.append(_scale(answers, parameters["seed"]))
    result = {"scales": scales}
    return Findings(result, scales_report(result, data, parameters["seed"]))


def _scale(answers: Answers, seed: int) -> dict[str, Any]:
    table = np.array(answers.keyed).reshape(-1, len(answers.items))
    scores, complete = np.array(answers.scores), ~np.isnan(table).any(axis=1)
    givers = None if answers.about == "participant" else np.array(answers.givers)[complete]
    subjects = np.array(list(map(name_key, answers.subjects)))
    alpha = cronbach_alpha(table[complete], subjects[complete], seed, givers)
    # What other programs print. It takes rows to be independent, which ratings are not.
    feldt = None
    if givers is None and alpha["value"] is not None and alpha["low"] is not None:
        feldt = feldt_interval(alpha["value"], alpha["n"], len(answers.items)).tolist()
    items = [
        {"key": key, "prompt": prompt, "reverse_keyed": reverse, **_described(column), **figures}
        for (key, prompt, reverse), column, figures in zip(
            answers.items, table.T, item_analysis(table[complete]), strict=True
        )
    ]
    return {
        "name": answers.name,
        "about": answers.about,
        "rule": answers.rule,
        "unvalidated": answers.unvalidated,
        **_described(scores),
        "too_few_items": int(np.isnan(scores).sum()),
        "alpha": alpha,
        "feldt_interval": feldt,
        "items": items,
        "raters": Ratings(answers).reliability(seed) if answers.about == "speaker" else None,
    }


def _described(values: Floats) -> dict[str, float | None]:
    known = values[~np.isnan(values)]
    return {
        "n": len(known),
        "mean": float(known.mean()) if len(known) else None,
        "sd": float(known.std(ddof=1)) if len(known) > 1 else None,
    }


class Ratings:
    """One score for each rater and speaker. Two speakers merged after the launch can give a rater
    two, which are averaged."""

    def __init__(self, answers: Answers, among: Sequence[str] | None = None) -> None:
        scores = np.array(answers.scores)
        known = ~np.isnan(scores)
        if among is not None:
            known &= np.isin(answers.subjects, among)
        self.speakers, speaker = np.unique(np.array(answers.subjects)[known], return_inverse=True)
        rows = np.column_stack([speaker, np.array(answers.givers)[known]])
        pairs, pair = np.unique(rows, axis=0, return_inverse=True)
        self.layout = Layout.of(pairs[:, 0], pairs[:, 1])
        self.scores = np.bincount(pair.ravel(), scores[known]) / np.bincount(pair.ravel())

    def means(self) -> dict[str, float]:
        means = np.bincount(self.layout.speaker, self.scores) / self.layout.per_speaker
        return dict(zip(self.speakers.tolist(), means.tolist(), strict=True))

    def reliability(self, seed: int) -> dict[str, Any]:
        counts = self.layout.per_speaker.tolist()
        return {
            "speakers": len(counts),
            "raters": len(np.unique(self.layout.rater)),
            "ratings": len(self.scores),
            "per_speaker": [min(counts, default=0), max(counts, default=0)],
            "k": self.layout.k if counts else None,
            "q": self.layout.q if len(counts) > 1 else None,
            **sparse_iccs(self.layout, self.scores, seed),
        }
