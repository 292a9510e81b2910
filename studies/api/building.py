"""Setting a study up, and its life cycle."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from corpus.forms import ClipFilterForm
from corpus.library import find_clips
from jobs.api import JobSerializer, or_deferred
from jobs.models import Job
from projects.access import signed_in
from projects.api.base import ProjectAPI
from projects.api.forms import schema_of, valid_filters, valid_form
from projects.deleting import ConfirmationForm
from projects.refusal import Conflict
from studies import building, enrolment, questionnaires, selection
from studies.api.serializers import (
    AddressSerializer,
    QuestionSerializer,
    ReadinessSerializer,
    ScaleSerializer,
    SelectedClipSerializer,
    StudySerializer,
)
from studies.checking import checked
from studies.forms.contents import ClipUseForm, PlaceForm, QuestionForm
from studies.forms.running import StateForm
from studies.forms.settings import (
    ImportedStudyForm,
    SettingsForm,
    StudyForm,
    WholeNewStudyForm,
    WordingForm,
)
from studies.kinds import require_route
from studies.models import Question, Study
from studies.recording.forms import AnyStudyForm, RecordingStudyForm
from studies.scales.keying import scales_of
from studies.wording import BY_KIND, words

LABELS = {key: phrase.label for phrases in BY_KIND.values() for key, phrase in phrases.items()}
WORDING = {
    "type": "object",
    "description": "A study has only the phrases of its kind.",
    "properties": {
        key: {"type": "string", "description": label}
        for key, label in {"language": "Its code, such as en or pt-BR", **LABELS}.items()
    },
}


class StudyAPI(ProjectAPI):
    """A view under `studies/<study_id>/`. Handlers get no `study_id`, as they have `self.study`."""

    study: Study

    def dispatch(self, request: Any, *args: Any, **kwargs: Any) -> Any:
        self.study_id = kwargs.pop("study_id")
        return super().dispatch(request, *args, **kwargs)

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.study = get_object_or_404(self.project.studies, pk=self.study_id)
        require_route(request._request, self.study)


def _described(request: Request, study: Study, status: int = 200) -> Response:
    return Response(StudySerializer(study, context={"request": request}).data, status)


class Studies(ProjectAPI):
    @extend_schema(summary="List studies", responses=StudySerializer(many=True))
    def get(self, request: Request) -> Response:
        return self.paged(self.project.studies.order_by("pk"), StudySerializer)

    @extend_schema(
        summary="Create a draft study; only its name is needed",
        request=schema_of(WholeNewStudyForm),
        responses={201: StudySerializer},
    )
    def post(self, request: Request) -> Response:
        form = valid_form(request, WholeNewStudyForm, study=building.default_study(self.project))
        study = building.create_study(self.project, self.membership.user, **form.settings())
        return _described(request, study, 201)


class OneStudy(StudyAPI):
    @extend_schema(summary="Read a study", responses=StudySerializer)
    def get(self, request: Request) -> Response:
        return _described(request, self.study)

    @extend_schema(
        summary="Change a study; after launch, only its name, recruiting and exclusion rules",
        request=schema_of(AnyStudyForm),
        responses=or_deferred(StudySerializer),
    )
    def patch(self, request: Request) -> Response:
        form_class: type[SettingsForm] = ImportedStudyForm if self.study.is_imported else StudyForm
        if self.study.is_recording:
            form_class = RecordingStudyForm
        settings = valid_form(request, form_class, study=self.study).settings()
        sent = {name: value for name, value in settings.items() if name in request.data}
        building.edit_study(self.study, self.membership.user, **sent)
        return _described(request, self.study)

    @extend_schema(
        summary="Delete a study; `confirm` must be its name",
        parameters=[schema_of(ConfirmationForm)],
        responses=or_deferred({204: None}),
    )
    def delete(self, request: Request) -> Response:
        confirm = request.query_params.get("confirm", "")
        building.delete_study(self.study, self.membership.user, confirm)
        return Response(status=204)


class StudyState(StudyAPI):
    @extend_schema(
        summary="Launch, pause, close or reopen a study",
        request=schema_of(StateForm),
        responses=or_deferred(StudySerializer),
    )
    def post(self, request: Request) -> Response:
        form = valid_form(request, StateForm)
        building.set_state(self.study, self.membership.user, **form.cleaned_data)
        return _described(request, self.study)


class StudyCopy(StudyAPI):
    @extend_schema(
        summary="Copy a study as a draft", request=None, responses={201: StudySerializer}
    )
    def post(self, request: Request) -> Response:
        return _described(request, building.copy_study(self.study, self.membership.user), 201)


class StudyReadiness(StudyAPI):
    @extend_schema(
        summary="Check a draft before launch",
        description="202 means that a worker is checking a large project: ask again in a second.",
        responses={200: ReadinessSerializer, 202: JobSerializer},
    )
    def get(self, request: Request) -> Response:
        if not self.study.is_draft:
            raise Conflict("This study is no longer a draft.")
        found = checked(self.study)
        if not isinstance(found, Job):
            return Response(ReadinessSerializer(found).data)
        if found.stopped:
            raise Conflict(f"Job {found.pk} did not finish the check; retry it. {found.message}")
        return Response(JobSerializer(found).data, status=202, headers={"Retry-After": "1"})


class StudyPreview(StudyAPI):
    @extend_schema(
        summary="Start a preview, which counts toward nothing",
        request=None,
        responses={201: AddressSerializer},
    )
    def post(self, request: Request) -> Response:
        path = enrolment.preview(self.study).get_absolute_url()
        return Response({"link": request.build_absolute_uri(path)}, 201)


class StudyWording(StudyAPI):
    @extend_schema(summary="Read the language and every phrase", responses={200: WORDING})
    def get(self, request: Request) -> Response:
        return Response({"language": self.study.language, **words(self.study)})

    @extend_schema(
        summary="Change the language or phrases; an empty phrase goes back to its default",
        request={"application/json": WORDING},
        responses={200: WORDING},
    )
    def patch(self, request: Request) -> Response:
        form = valid_form(request, WordingForm, study=self.study)
        building.edit_study(self.study, self.membership.user, **form.settings())
        return self.get(request)


class StudyClips(StudyAPI):
    @extend_schema(
        summary="List each clip's use",
        parameters=[schema_of(ClipFilterForm)],
        responses=SelectedClipSerializer(many=True),
    )
    def get(self, request: Request) -> Response:
        found = find_clips(self.project, **valid_filters(request, ClipFilterForm))
        page = self.paginate_queryset(found) or []
        rows = selection.described(self.study, page)
        return self.get_paginated_response(SelectedClipSerializer(rows, many=True).data)

    @extend_schema(
        summary="Set the use of the clips that match",
        request=schema_of(ClipUseForm),
        responses={204: None},
    )
    def post(self, request: Request) -> Response:
        form = valid_form(request, ClipUseForm, project=self.project)
        selection.use_clips(self.study, form.uses(), self.membership.user)
        return Response(status=204)


class EvenClips(StudyAPI):
    @extend_schema(
        summary="Leave out clips until as many are truthful as deceptive",
        request=None,
        responses=or_deferred({204: None}),
    )
    def post(self, request: Request) -> Response:
        selection.even_out(self.study, self.membership.user)
        return Response(status=204)


class Questions(StudyAPI):
    @extend_schema(summary="List a study's own questions", responses=QuestionSerializer(many=True))
    def get(self, request: Request) -> Response:
        return self.paged(self.study.questions.all(), QuestionSerializer)

    @extend_schema(
        summary="Add a question",
        request=schema_of(QuestionForm),
        responses={201: QuestionSerializer},
    )
    def post(self, request: Request) -> Response:
        return Response(_saved(request, Question(study=self.study)), 201)


class QuestionTemplate(StudyAPI):
    @extend_schema(
        summary="Add the unvalidated example items on four scales of impression management",
        request=None,
        responses={201: QuestionSerializer(many=True)},
    )
    def post(self, request: Request) -> Response:
        added = questionnaires.add_template(self.study, self.membership.user)
        return Response(QuestionSerializer(added, many=True).data, 201)


class Scales(StudyAPI):
    @extend_schema(summary="List a study's scales", responses=ScaleSerializer(many=True))
    def get(self, request: Request) -> Response:
        page = self.paginate_queryset(scales_of(self.study))
        return self.get_paginated_response(ScaleSerializer(page, many=True).data)


class OneQuestion(StudyAPI):
    @extend_schema(
        summary="Change a question", request=schema_of(QuestionForm), responses=QuestionSerializer
    )
    def patch(self, request: Request, question_id: int) -> Response:
        return Response(_saved(request, get_object_or_404(self.study.questions, pk=question_id)))

    @extend_schema(summary="Remove a question", responses={204: None})
    def delete(self, request: Request, question_id: int) -> Response:
        questionnaires.remove_question(
            get_object_or_404(self.study.questions, pk=question_id), self.membership.user
        )
        return Response(status=204)


class QuestionPlace(StudyAPI):
    @extend_schema(summary="Move a question", request=schema_of(PlaceForm), responses={204: None})
    def post(self, request: Request, question_id: int) -> Response:
        question = get_object_or_404(self.study.questions, pk=question_id)
        questionnaires.move_question(
            question, actor=self.membership.user, **valid_form(request, PlaceForm).cleaned_data
        )
        return Response(status=204)


def _saved(request: Request, question: Question) -> dict[str, Any]:
    form = valid_form(request, QuestionForm, question=question)
    return QuestionSerializer(
        questionnaires.save_question(question, signed_in(request), **form.cleaned_data)
    ).data
