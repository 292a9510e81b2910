"""What every report on judges says of its sample and its intervals."""

from typing import Any

from projects.wording import counted
from scoring.analyses.judges.data import Verdicts
from scoring.analyses.sentences import sentences
from scoring.reports.structure import Note

_FEW = 10


def sample(result: dict[str, Any], verdicts: Verdicts) -> str:
    speakers = f" from {counted(result['speakers'], 'speaker')}" if all(verdicts.speakers) else ""
    unknown = sum(verdicts.truths[clip] is None for clip in set(verdicts.clip))
    return sentences(
        f"{counted(result['judges'], 'judge')} made {counted(result['judgments'], 'judgment')} of "
        f"{counted(result['clips'], 'clip')} ({result['deceptive_clips']:,} deceptive, "
        f"{result['truthful_clips']:,} truthful){speakers}, "
        f"in {counted(len(result['conditions']), 'condition')}.",
        verdicts.source,
        f"Judgments of {counted(unknown, 'clip')} of unknown truth were not scored."
        if unknown
        else "",
    )


def intervals(result: dict[str, Any], seed: int) -> str:
    return (
        "95% confidence intervals treat both judges and stimuli as samples. Standard errors come "
        "from a crossed bootstrap that reweights judges and speakers independently (Owen & Eckles, "
        f"2012), keeping a speaker's clips together ({result['resamples']:,} resamples, seed "
        f"{seed}), and were combined with t quantiles for the effective numbers of judges and "
        "speakers. Proportions have Wilson intervals at the resulting effective sample size."
    )


def cautions(result: dict[str, Any], verdicts: Verdicts) -> list[Note]:
    notes = [Note(caveat) for caveat in verdicts.caveats]
    if unnamed := sum(not speaker for speaker in verdicts.speakers):
        text = (
            f"The speaker is unknown for {counted(unnamed, 'clip')}, so each counts as a different "
            "person. If some share a speaker, the intervals are too narrow."
        )
        notes.append(Note(text, warning=True))
    fewest = min(
        filter(None, (each["judges"] for each in result["conditions"].values())), default=0
    )
    if fewest == 1:
        text = "Where a condition has one judge, its intervals describe that person and no others."
        notes.append(Note(text, warning=True))
    elif 1 < fewest < _FEW:
        text = (
            f"With as few as {fewest} judges in a condition, intervals are wide, because they "
            "allow for how differently other judges might have done."
        )
        notes.append(Note(text))
    return notes
