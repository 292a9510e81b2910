from typing import Any

import numpy as np

from corpus.names import speaker_group
from scoring.analyses.findings import Findings
from scoring.analyses.judges.data import Verdicts
from scoring.analyses.judges.report import judges_report
from scoring.progress import Progress
from scoring.stats.judgments import Judgments
from scoring.stats.performance import performance, rating_agreement
from scoring.stats.variables import Scale
from studies.ratings import Rating


def compute(verdicts: Verdicts, parameters: dict[str, Any], progress: Progress) -> Findings:
    judgments, seed = as_judgments(verdicts), parameters["seed"]
    result = performance(judgments, seed, progress)
    result["ratings"] = {
        key: rating_agreement(judgments, np.array(rating.values), _scale(rating), seed)
        for key, rating in verdicts.ratings.items()
        if key != "confidence"
    }
    return Findings(result, judges_report(result, verdicts, seed))


def _scale(rating: Rating) -> Scale:
    if rating.kind == "ordinal":
        return Scale("ordinal", range(int(rating.low), int(rating.high) + 1))
    return Scale("interval")


def as_judgments(verdicts: Verdicts) -> Judgments:
    speakers = list(map(speaker_group, verdicts.speakers, verdicts.clips, strict=True))
    truths = [-1 if truth is None else truth for truth in verdicts.truths]
    return Judgments(
        judge=np.array(verdicts.judge, np.intp),
        clip=np.array(verdicts.clip, np.intp),
        condition=np.array(verdicts.condition, np.intp),
        said_lie=np.array(verdicts.said_lie, bool),
        confidence=np.array(verdicts.confidence, float),
        judges=verdicts.judges,
        clips=verdicts.clips,
        conditions=verdicts.conditions,
        speaker_of_clip=np.unique(speakers, return_inverse=True)[1],
        truth_of_clip=np.array(truths, np.int8),
    )
