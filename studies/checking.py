"""A draft's readiness for its page. That reads every clip, so in a large project a worker does."""

import hashlib

from django.db.models import Max
from django.forms.models import model_to_dict

from corpus.library import clips_revision, unready_recordings
from jobs import errands
from jobs.models import ACTIVE, Job, Queue
from jobs.queue import enqueue
from jobs.running import Run
from studies.building import readiness_of
from studies.models import Study
from studies.readiness import Readiness

CHECK = "studies.checking.check"


def checked(study: Study) -> Readiness | Job:
    """As the draft and its clips are now, without its stimuli; or the job that will find out."""
    project = study.project
    if study.is_recording or project.clips.count() <= errands.ROWS_AT_ONCE:
        return readiness_of(study)
    key = _key(study)
    job = project.jobs.filter(function=CHECK, key=key).order_by("pk").last()
    if job and job.result:
        return Readiness(**job.result)
    if job and (job.active or job.stopped):
        return job
    project.jobs.filter(function=CHECK, arguments__study_id=study.pk).delete()
    title, arguments = f"Check the draft “{study}”", {"study_id": study.pk}
    return enqueue(project, title, CHECK, arguments, queue=Queue.ERRANDS, key=key)


def check(run: Run, study_id: int) -> None:
    """It leaves no result if anything has changed since it was asked for."""
    drafts = run.project.studies.filter(pk=study_id)
    for study in drafts.all():
        asked, found = _key(study), readiness_of(study)
        with run.finishing():
            if all(asked == run.job.key == _key(now) for now in drafts.all()):
                run.job.result = vars(found) | {"stimuli": []}


def _key(study: Study) -> str:
    """Of all that readiness depends on."""
    project = study.project
    facts = [
        model_to_dict(study),
        list(study.questions.values_list()),
        clips_revision(project),
        project.speakers.aggregate(Max("updated_at")),
        unready_recordings(project).filter(job__state__in=ACTIVE).count(),
    ]
    return f"check {hashlib.sha256(repr(facts).encode()).hexdigest()}"
