"""What the repository archive holds of studies: no recruiter's id, link or completion code."""

from collections.abc import Iterator
from typing import Any

from django.forms.models import model_to_dict

from corpus.tables.writing import Row
from projects.models import Project
from studies import exclusion
from studies.exports import export
from studies.methods import method_sentences
from studies.models import State, Study
from studies.scales.keying import scales_of
from studies.wording import words

SETTINGS = (
    "name state seed design conditions clips_per_judge one_clip_per_speaker target confidence "
    "ask_recognition allow_replay allow_seeking sound_check attention_checks break_every language "
    "recruiter idle_minutes speaker_sample scale_scoring scale_coverage"
).split()
RECORDING_SETTINGS = (
    "name kind state seed prompt_order target language recruiter idle_minutes scale_scoring "
    "scale_coverage"
).split()
CLIPS = {
    "clip": "A clip of the study, whether or not anybody met it.",
    "practice": "1 if it was for practice, otherwise 0.",
}


def archive_tables(project: Project) -> Iterator[tuple[str, dict[str, str], Iterator[Row]]]:
    for stem, study in _studies(project).items():
        main = ("answers", "answers") if study.is_recording else ("judgments", "long")
        for name, layout in (main, ("participants", "participants")):
            table = export(study, layout)
            yield f"{stem}-{name}", table.columns, table.rows
        if not study.is_recording:
            shown = study.stimuli.order_by("clip__key").values_list("clip__name", "practice")
            rows = ((name, int(practice)) for name, practice in shown.iterator())
            yield f"{stem}-clips", CLIPS, rows


def archive_settings(project: Project) -> dict[str, Any]:
    return {stem: _settings(study) for stem, study in _studies(project).items()}


def _studies(project: Project) -> dict[str, Study]:
    run = project.studies.exclude(state=State.DRAFT).order_by("pk")
    return {f"study-{number}": study for number, study in enumerate(run, 1)}


def _settings(study: Study) -> dict[str, Any]:
    described = ["name", "state", "conditions", "confidence"] if study.is_imported else SETTINGS
    settings = model_to_dict(
        study, RECORDING_SETTINGS if study.is_recording else [*described, *exclusion.RULES]
    )
    settings["method"] = method_sentences(study)
    if study.is_imported:
        return settings
    if study.is_recording:
        settings["prompts"] = [
            model_to_dict(p, exclude=["id", "study"]) for p in study.prompts.all()
        ]
    return settings | {
        "questions": [model_to_dict(q, exclude=["id", "study"]) for q in study.questions.all()],
        "scales": {scale.key: scale.description for scale in scales_of(study)},
        "wording": words(study),
    }
