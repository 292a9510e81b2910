"""For each write that needs them, a body and records in the state that gives it real work.

The web process undoes each request, so one record serves every repeat.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import timedelta
from io import BytesIO
from typing import Any
from urllib.parse import urlencode
from uuid import uuid4

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.db.models import Count
from django.utils import timezone

from annotation.exchange import uploaded as code_imports
from annotation.models import Round, State
from annotation.mumin import MUMIN
from annotation.reconciliation import Queue, case_of, lock_clips
from annotation.rounds import create_round
from annotation.scheme_forms import editable_content
from annotation.schemes import create_scheme, edit_scheme
from benchmarks.pages.filling import DRAFT, ROUND, STUDY
from benchmarks.pages.tables import tables_for
from corpus import uploads
from corpus.models import Clip, Upload
from corpus.outcomes import uploaded as outcome_imports
from corpus.outcomes.storing import Value, store_outcomes
from jobs import queue
from jobs.waiting import wait_for
from projects.models import Membership, Project
from scoring.measuring.steps import VISION, VOICE
from scoring.models import Measurement
from scoring.transcripts.correcting import screen_of
from studies.answering import advance, participant_with
from studies.enrolment import enrol
from studies.imports import uploaded as judgment_imports
from studies.models import Question, Recruiter, Trial
from studies.questionnaires import save_question
from studies.recording import takes
from tests.factories import make_member
from tests.permissions import Rule
from workflow import uploaded as clip_imports

HELD, OWN_SCHEME = "Held back", "Reworded"


@dataclass(frozen=True)
class Write:
    body: dict[str, Any] = field(default_factory=dict)
    at: dict[str, Any] | None = None  # arguments, in place of those that the route is read with
    files: dict[str, bytes] = field(default_factory=dict)
    content: bytes | None = None
    query: str = ""
    words: str = ""


# Routes are named with a space between them, after their method if that is not POST.
Writes = Iterator[tuple[str, Write]]


def writes(project: Project, rules: dict[str, Rule]) -> dict[tuple[str, str], list[Write]]:
    admin = project.memberships.filter(role="admin").earliest("pk")
    found = defaultdict(list)
    for area in (_projects, _corpus, _imports, _rounds, _coding, _studies, _judging, _scoring):
        for names, write in area(project, admin, rules):
            routes = names.split()
            method = routes.pop(0) if routes[0].isupper() else "POST"
            for route in routes:
                found[method, route].append(write)
    return found


@contextmanager
def under_way(project: Project) -> Iterator[None]:
    """For now, the later half of the clips wait to be locked and to be measured."""
    middle = project.clips.order_by("pk")[project.clips.count() // 2].pk
    project.rounds.get(name=ROUND).assignments.filter(clip__gt=middle).update(locked=False)
    measured = Measurement.objects.filter(step=VOICE.name, recording__clip__gt=middle)
    jobs = project.jobs.filter(pk__in=measured.values("job"))
    jobs.update(state="queued")
    try:
        yield
    finally:
        jobs.update(state="done")
        lock_clips(project, None)


def _projects(project: Project, admin: Membership, rules: dict[str, Rule]) -> Writes:
    yield "api-projects", Write({"name": "Another"})
    yield "PATCH api-project", Write({"name": "Renamed"})
    yield "api-delete-project", Write({"confirm": project.name})
    yield "PATCH api-member", Write({"role": "coordinator"})
    leaver = project.rounds.get(name=ROUND).seats.latest("pk").rater.member_id
    yield "remove-member", Write(at={"member_id": leaver})
    yield "DELETE api-member", Write(at={"member_id": leaver})
    stopped, waiting = (queue.enqueue(project, "Count", "builtins.id") for _ in range(2))
    queue.cancel(stopped, None)
    yield "retry-job api-retry-job", Write(at={"job_id": stopped.pk})
    yield "cancel-job api-cancel-job", Write(at={"job_id": waiting.pk})


def _corpus(project: Project, admin: Membership, rules: dict[str, Rule]) -> Writes:
    judged = Clip.objects.filter(project=project, stimuli__study__name=STUDY).latest("pk")
    yield "PATCH api-clip", Write({"transcript": "Mended."}, {"clip_id": judged.pk})
    speaker = judged.speaker
    yield "api-erase-speaker", Write({"confirm": speaker.code}, {"speaker_id": speaker.pk})
    unused = project.clips.create(name=(name := uuid4().hex), key=name)
    yield "api-delete-clip", Write({"confirm": unused.name}, {"clip_id": unused.pk})
    values = [Value("Pulse", 70, clip=pk) for pk in project.clips.values_list("pk", flat=True)]
    store_outcomes(project, values, "other", "a benchmark")
    pulse = {"outcome_id": project.outcomes.filter(name="Pulse").earliest("pk").pk}
    yield "api-outcome-values", Write({"owner": judged.name, "value": 80}, pulse)
    yield "api-delete-outcome", Write({"confirm": "Pulse"}, pulse)


def _imports(project: Project, admin: Membership, rules: dict[str, Rule]) -> Writes:
    tables = tables_for(project)

    def only(name: str) -> dict[str, bytes]:
        return {name: tables[name]}

    def file(name: str) -> SimpleUploadedFile:
        return SimpleUploadedFile(name, tables[name])

    def sent(name: str, kind: str = Upload.Kind.CLIPS) -> Upload:
        upload = project.uploads.create(kind=kind)
        uploads.receive(upload, name, BytesIO(tables[name]), 0, None)
        return upload

    def previewed(upload: Any) -> dict[str, Any]:
        wait_for(upload.reading)
        return {"upload_id": upload.pk}

    unread = {"upload_id": sent("clips.csv").pk}
    yield "PUT api-import-files", Write(at=unread, content=tables["clips.csv"], query="name=a.csv")
    yield "api-read-import", Write(at=unread)
    clip_imports.start_reading(clips := sent("clips.csv"))
    yield "import api-confirm-import", Write(at=previewed(clips))
    signals = {"upload_id": sent("signals.csv", Upload.Kind.SIGNALS).pk}
    yield "PUT api-import-options", Write({"rate": "4"}, signals)

    yield "api-import-scheme", Write(files=only("scheme.csv"))
    yield "api-code-imports", Write(files=only("coded.csv"))
    codes = previewed(code_imports.begin(project, [file("coded.csv")]))
    yield "PATCH api-code-import", Write({"rater": "Someone"}, codes)
    yield "api-confirm-code-import", Write(at=codes)

    yield "api-outcome-imports", Write({"source": "other"}, files=only("outcomes.csv"))
    outcomes = previewed(outcome_imports.receive(project, file("outcomes.csv"), "other", ""))
    yield "PATCH api-outcome-import", Write({"missing": "-99"}, outcomes)
    yield "reread-outcome-import", Write({"missing": "-99"}, outcomes)
    yield "api-confirm-outcome-import discard-outcome-import", Write(at=outcomes)

    yield "api-judgment-imports", Write({"condition": "text"}, files=only("judgments.csv"))
    options = {"name": "", "condition": "text", "confidence": []}
    judgments = previewed(judgment_imports.receive(admin, file("judgments.csv"), **options))
    yield "api-judgment-confirmation discard-judgment-import", Write(at=judgments)

    scores = Write({"name": "Scores"}, {"kind": "imported-scores"}, only("scores.csv"))
    yield "api-start-analysis", Write()
    yield "api-start-analysis", replace(scores, words="(imported-scores)")


def _rounds(project: Project, admin: Membership, rules: dict[str, Rule]) -> Writes:
    round_ = project.rounds.get(name=ROUND)
    seats = list(round_.seats.select_related("rater__member").order_by("pk"))
    people = [seat.rater.member for seat in seats]
    every_clip = {"name": "Another", "clips": "all", "pass_mark": 70, "coders": 2}
    every_clip["annotators"] = [person.pk for person in people]
    every_clip["shared"] = project.clips.count() * 56 // 121
    yield "new-round api-rounds plan-round api-plan-round", Write(every_clip)
    yield "api-delete-round", Write({"confirm": ROUND})
    yield "api-round-settings", Write({"feeds_final": False})
    newcomer = [make_member(project, "annotator", uuid4().hex).pk]
    yield "api-round-add-annotators", Write({"annotators": newcomer})
    yield "api-round-hand-over", Write({"leaver": seats[-1].pk, "annotators": newcomer})

    held = project.rounds.filter(name=HELD).first() or _held_round(project, people)
    own = {"round_id": held.pk}
    yield "api-round-release api-round-adopt-wording", Write(at=own)
    yield "api-round-excuse", Write({"annotator": held.seats.earliest("pk").pk}, own)

    scheme = {"name": "Another", "categories": editable_content(held.scheme)}
    yield "api-schemes", Write(scheme)
    unused = {"scheme_id": project.schemes.filter(name=OWN_SCHEME).latest("version").pk}
    yield "PATCH api-scheme", Write(scheme, unused)
    yield "DELETE api-scheme", Write(at=unused)
    yield "delete-scheme", Write(at=unused)


@transaction.atomic
def _held_round(project: Project, people: list[Membership]) -> Round:
    """Of every clip. Its annotators are still practising, and its scheme has been reworded."""
    scheme = create_scheme(project, None, OWN_SCHEME, MUMIN)
    done = project.rounds.get(name=ROUND)
    once = done.assignments.values("clip").annotate(coders=Count("pk")).filter(coders=1)
    some = list(once.order_by("clip").values_list("clip", flat=True)[:100])
    agreed = done.assignments.coded().filter(clip__in=some).earliest("pk")
    held = create_round(
        project, None, HELD, people, scheme=scheme, shared=project.clips.count() * 56 // 121,
        coders=2, hold_rest=True, feeds_final=False, practice=[agreed.clip], reference=done,
    )  # fmt: skip
    project.rounds.filter(pk=held.pk).update(closed=True)  # or no clip could be reconciled
    edit_scheme(scheme, None, [replace(each, definition="Reworded.") for each in MUMIN])
    return held


def _coding(project: Project, admin: Membership, rules: dict[str, Rule]) -> Writes:
    round_ = project.rounds.get(name=ROUND)
    seat = round_.seats.earliest("pk")
    waiting = seat.assignments.filter(state=State.OPEN).order_by("position").first()
    codes = {name: each.levels[0] for name, each in round_.scheme.categories.items()}
    work = {"action": "submit", "stamp": "a:1", "codes": codes, "played": True}
    yield "PUT api-queue-save", Write(work, {"seat": seat.token, "token": waiting.token})
    token = Queue(admin)[:1][0].token
    votes = {name: each.votes[0].value for name, each in case_of(admin, token).disputed.items()}
    yield "api-case", Write({"decisions": votes}, {"token": token})


def _studies(project: Project, admin: Membership, rules: dict[str, Rule]) -> Writes:
    study, draft = project.studies.get(name=STUDY), project.studies.get(name=DRAFT)
    live, unlaunched = {"study_id": study.pk}, {"study_id": draft.pk}
    yield "api-studies api-recording-studies", Write({"name": "Another"})
    yield "study-state api-study-state", Write({"state": "open"}, unlaunched, words="(launch)")
    yield "study-state api-study-state", Write({"state": "closed"}, live, words="(close)")
    yield "PATCH api-study", Write({"exclude_same_verdict": True}, live, words="(a rule)")
    yield "PATCH api-study", Write({"target": 3}, unlaunched, words="(draft)")
    yield "DELETE api-study", Write(at=live, query=urlencode({"confirm": STUDY}))
    yield "PATCH api-study-wording", Write({"consent": "May we?"}, unlaunched)
    yield "api-study-clips", Write({"use": "unused", "truth": "deceptive"}, unlaunched)
    project.studies.filter(pk=draft.pk).update(recruiter=Recruiter.PERSONAL)
    labels = "\n".join(f"Person {n}" for n in range(100))
    yield "api-study-links", Write({"labels": labels}, unlaunched)

    yield "api-study-questions", Write({"prompt": "How calm?"}, unlaunched)
    asked = [save_question(Question(study=draft), prompt=f"How {x}?") for x in ("sure", "tense")]
    last = unlaunched | {"question_id": asked[-1].pk}
    yield "PATCH api-study-question", Write({"prompt": "How calm?"}, last)
    yield "move-question api-study-question-move", Write({"place": 1}, last)
    yield "remove-question", Write(at=last)
    yield "DELETE api-study-question", Write(at=last)

    prompt = rules["prompt"].arguments
    yield "api-study-prompts", Write({"text": "Describe a friend."}, prompt)
    yield "PATCH api-study-prompt", Write({"text": "Describe a friend."}, prompt)
    yield "move-prompt api-study-prompt-move", Write({"place": 1}, prompt)

    finished = live | {"number": 1}
    yield "api-study-exclusion", Write({"decision": "exclude", "reason": "Asleep"}, finished)
    yield "DELETE api-study-participant", Write(at=finished)


def _judging(project: Project, admin: Membership, rules: dict[str, Rule]) -> Writes:
    study = project.studies.get(name=STUDY)
    yield "api-join", Write({"visitor": "a visitor of the benchmark"}, {"token": study.token})
    judge = enrol(study, uuid4().hex)
    first = judge.trials.filter(kind=Trial.Kind.JUDGMENT).earliest("position")
    earlier = timezone.now() - timedelta(minutes=10)
    study.participants.filter(pk=judge.pk).update(position=first.position, busy_until=earlier)
    advance(participant_with(judge.token))
    judge.trials.filter(pk=first.pk).update(issued_at=earlier)
    answer = {"responses": {"verdict": "truthful", "confidence": 3}, "trial": first.token.hex}
    yield "api-judge", Write(answer | {"measures": {"watched_ms": 60_000}}, {"token": judge.token})
    yield "DELETE api-judge", Write(at={"token": judge.token})
    own = {"study_id": study.pk, "number": judge.number}
    yield "release-slot api-study-release", Write(at=own)

    take, now = rules["api-take"].arguments, timezone.now()
    speaker = participant_with(take["token"])
    trial = speaker.trials.get(token=take["trial"]).token
    begun = speaker.takes.first()
    token, piece = begun.token if begun else uuid4(), bytes(300_000)
    takes.receive(speaker, takes.Sent(trial, token, 0, 1000, now), piece)
    second = {"take": token, "number": 1}
    yield "PUT api-piece", Write(at=second, content=piece, query="milliseconds=2000")
    yield "api-take", Write({"pieces": 1, "ending": "finished"}, second)


def _scoring(project: Project, admin: Membership, rules: dict[str, Rule]) -> Writes:
    yield "use-signal api-use-signal", Write({"current": False})
    tracked = project.clips.filter(recording__ready=True).latest("pk").recording
    tracked.measurements.get_or_create(step=VISION.name, version=VISION.version)
    yield "api-correction-assignments", Write({"scope": "all", "members": [admin.pk]})
    own = project.memberships.filter(role="annotator").earliest("pk").corrections.earliest("pk")
    text = {"text": "Mended.", "stamp": screen_of(own)["stamp"], "finish": True}
    yield "PUT api-correction", Write(text, {"token": own.pk})
