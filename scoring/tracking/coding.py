"""The job that stores the automatic coder's codes, as two machine rounds."""

from annotation import ratings
from annotation.importing import ImportedCoding
from annotation.machines import store_machine_codes
from annotation.mumin import MUMIN
from corpus.names import speaker_group
from jobs.running import Run
from projects import limits
from scoring.measuring import cache
from scoring.measuring.steps import VISION
from scoring.perception.vision.calibration import Case, calibrated
from scoring.tracking.library import BY_RULE, CALIBRATED

LABELS = {category.name: category.levels for category in MUMIN}


def code_project(run: Run) -> None:
    project = run.project
    tracked = cache.current(project, VISION.name).filter(missing="")
    fields = ("key", "pk", "speaker__code")
    # In order of name, whatever the database's collation, as that decides who shares a fold.
    rows = sorted(
        tracked.values_list(*(f"recording__clip__{name}" for name in fields), "values", "facts")
    )
    # Codes that began as this coder's suggestions would teach it only its own habits.
    final = ratings.final_codes(project, rounds=ratings.unassisted_rounds(project)).codes
    cases = [
        Case(
            speaker_group(speaker, key),
            values | facts["appearance"],
            {k: str(v) for k, v in final.get(clip, {}).items() if v in LABELS.get(k, ())},
        )
        for key, clip, speaker, values, facts in rows
    ]
    by_rule, adapted = [], []
    for (_, clip, _, _, facts), labels in zip(rows, calibrated(cases, run.progress), strict=True):
        # Part of a timeline would say that nothing happened in the rest.
        spans = facts["spans"] if len(facts["spans"]) <= limits.SPANS_PER_CLIP else []
        by_rule.append(ImportedCoding(clip, BY_RULE, facts["labels"], spans))
        if labels:
            adapted.append(ImportedCoding(clip, CALIBRATED, facts["labels"] | labels, spans))
    with run.finishing():
        # A clip may have been erased, or given new media, in the meantime.
        still = set(tracked.values_list("recording__clip", flat=True))
        for name, codings in ((BY_RULE, by_rule), (CALIBRATED, adapted)):
            store_machine_codes(project, name, [each for each in codings if each.clip in still])
