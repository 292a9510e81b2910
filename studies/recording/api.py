"""Building and watching a recording study."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from projects.api.base import ProjectAPI
from projects.api.forms import schema_of, valid_filters, valid_form
from studies.api.building import StudyAPI
from studies.api.serializers import StudySerializer
from studies.forms.contents import PlaceForm
from studies.models import Prompt, Take
from studies.recording import progress, prompts
from studies.recording.answers import COLUMNS, extent_of
from studies.recording.forms import NewRecordingForm, PromptForm, TakeFilterForm
from studies.recording.starting import create_recording_study


class PromptSerializer(serializers.ModelSerializer):
    class Meta:
        model = Prompt
        fields = ["id", "position", *PromptForm.base_fields]


class TakeSerializer(serializers.ModelSerializer):
    participant = serializers.IntegerField(source="participant.number")
    state = serializers.ChoiceField(progress.TakeState.choices)
    seconds = serializers.FloatField(help_text=COLUMNS["seconds"])
    recorded = serializers.SerializerMethodField(help_text=COLUMNS["recorded"])

    class Meta:
        model = Take
        fields = "participant prompt part clip state recorded started_at seconds size".split()

    def get_recorded(self, take: Take) -> str:
        return extent_of(take)


class RecordingStudies(ProjectAPI):
    @extend_schema(
        summary="Create a draft study that records speakers",
        request=schema_of(NewRecordingForm),
        responses={201: StudySerializer},
    )
    def post(self, request: Request) -> Response:
        chosen = valid_form(request, NewRecordingForm).cleaned_data
        study = create_recording_study(self.project, self.membership.user, **chosen)
        return Response(StudySerializer(study, context={"request": request}).data, 201)


class PromptAPI(StudyAPI):
    def prompt(self, prompt_id: int) -> Prompt:
        return get_object_or_404(self.study.prompts, pk=prompt_id)

    def saved(self, request: Request, prompt: Prompt) -> dict[str, Any]:
        settings = valid_form(request, PromptForm, prompt=prompt).cleaned_data
        return PromptSerializer(prompts.save_prompt(prompt, self.membership.user, **settings)).data


class Prompts(PromptAPI):
    @extend_schema(summary="List a study's prompts", responses=PromptSerializer(many=True))
    def get(self, request: Request) -> Response:
        return self.paged(self.study.prompts.all(), PromptSerializer)

    @extend_schema(
        summary="Add a prompt; only its text is needed",
        request=schema_of(PromptForm),
        responses={201: PromptSerializer},
    )
    def post(self, request: Request) -> Response:
        return Response(self.saved(request, Prompt(study=self.study)), 201)


class OnePrompt(PromptAPI):
    @extend_schema(
        summary="Change a prompt", request=schema_of(PromptForm), responses=PromptSerializer
    )
    def patch(self, request: Request, prompt_id: int) -> Response:
        return Response(self.saved(request, self.prompt(prompt_id)))

    @extend_schema(summary="Remove a prompt", responses={204: None})
    def delete(self, request: Request, prompt_id: int) -> Response:
        prompts.remove_prompt(self.prompt(prompt_id), self.membership.user)
        return Response(status=204)


class PromptPlace(PromptAPI):
    @extend_schema(summary="Move a prompt", request=schema_of(PlaceForm), responses={204: None})
    def post(self, request: Request, prompt_id: int) -> Response:
        prompt, place = self.prompt(prompt_id), valid_form(request, PlaceForm).cleaned_data["place"]
        prompts.move_prompt(prompt, place, self.membership.user)
        return Response(status=204)


class Takes(StudyAPI):
    @extend_schema(
        summary="List what has been recorded",
        parameters=[schema_of(TakeFilterForm)],
        responses=TakeSerializer(many=True),
    )
    def get(self, request: Request) -> Response:
        filters = valid_filters(request, TakeFilterForm)
        return self.paged(progress.listed_takes(self.study, **filters), TakeSerializer)
