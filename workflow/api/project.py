from django.forms import model_to_dict
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from jobs.api import or_deferred
from projects.access import signed_in
from projects.api.base import COUNTS, ProjectAPI
from projects.api.forms import schema_of, valid_form
from projects.api.views import ProjectSerializer
from projects.deleting import ConfirmationForm
from projects.forms import ProjectForm
from projects.lifecycle import edit_project
from projects.models import Project, Role
from workflow import deletion, erasure
from workflow.checklist import checklist
from workflow.sample.loading import open_trial_rounds, start_sample
from workflow.totals import project_totals


class ProjectTotalsSerializer(serializers.ModelSerializer):
    totals = serializers.SerializerMethodField()

    class Meta:
        model = Project
        fields = ["slug", "name", "simulated", "credit", "language", "totals"]

    def get_totals(self, project: Project) -> dict[str, int]:
        return project_totals(project)


class StepSerializer(serializers.Serializer):
    name = serializers.CharField()
    state = serializers.CharField(help_text="To do, Under way or Done")
    told = serializers.CharField(help_text="How far it has got.")
    action = serializers.CharField(help_text="What to do next; may be blank.")
    page = serializers.CharField(source="address", help_text="Where to do that.")


class OneProject(ProjectAPI):
    writing_role = Role.ADMIN

    @extend_schema(summary="Read a project and its totals", responses=ProjectTotalsSerializer)
    def get(self, request: Request) -> Response:
        return Response(ProjectTotalsSerializer(self.project).data)

    @extend_schema(
        summary="Edit a project", request=schema_of(ProjectForm), responses=ProjectTotalsSerializer
    )
    def patch(self, request: Request) -> Response:
        form = valid_form(request, ProjectForm, initial=model_to_dict(self.project))
        edit_project(self.project, self.membership.user, **form.cleaned_data)
        return self.get(request)


class Checklist(ProjectAPI):
    pagination_class = None

    @extend_schema(summary="Read the state of each step", responses=StepSerializer(many=True))
    def get(self, request: Request) -> Response:
        return Response(StepSerializer(checklist(self.membership), many=True).data)


class TryCoding(ProjectAPI):
    @extend_schema(
        summary="Give yourself queues that count toward nothing",
        request=None,
        responses={204: None},
    )
    def post(self, request: Request) -> Response:
        open_trial_rounds(self.membership)
        return Response(status=204)


class DeleteProject(ProjectAPI):
    role = Role.ADMIN

    @extend_schema(summary="Count what deleting a project would take", responses=COUNTS)
    def get(self, request: Request) -> Response:
        return Response(deletion.contents_of_project(self.project))

    @extend_schema(
        summary="Delete a project and all its data",
        request=schema_of(ConfirmationForm),
        responses=or_deferred({204: None}),
    )
    def post(self, request: Request) -> Response:
        form = valid_form(request, ConfirmationForm)
        deletion.delete_project(self.project, self.membership.user, **form.cleaned_data)
        return Response(status=204)


class DeleteClip(ProjectAPI):
    role = Role.ADMIN

    @extend_schema(summary="Count what deleting a clip would take", responses=COUNTS)
    def get(self, request: Request, clip_id: int) -> Response:
        clip = get_object_or_404(self.project.clips, pk=clip_id)
        return Response(deletion.contents_of_clip(clip))

    @extend_schema(
        summary="Delete a clip that no work depends on",
        request=schema_of(ConfirmationForm),
        responses={204: None},
    )
    def post(self, request: Request, clip_id: int) -> Response:
        clip = get_object_or_404(self.project.clips, pk=clip_id)
        form = valid_form(request, ConfirmationForm)
        deletion.delete_clip(clip, self.membership.user, **form.cleaned_data)
        return Response(status=204)


class EraseSpeaker(ProjectAPI):
    role = Role.ADMIN

    @extend_schema(summary="Count what erasing a speaker would take", responses=COUNTS)
    def get(self, request: Request, speaker_id: int) -> Response:
        speaker = get_object_or_404(self.project.speakers, pk=speaker_id)
        return Response(erasure.contents_of_speaker(speaker))

    @extend_schema(
        summary="Erase a speaker, with their clips and all that was made from them",
        request=schema_of(ConfirmationForm),
        responses=or_deferred({204: None}),
    )
    def post(self, request: Request, speaker_id: int) -> Response:
        speaker = get_object_or_404(self.project.speakers, pk=speaker_id)
        form = valid_form(request, ConfirmationForm)
        erasure.erase_speaker(speaker, self.membership.user, **form.cleaned_data)
        return Response(status=204)


class Sample(APIView):
    @extend_schema(
        summary="Load the sample project", request=None, responses={202: ProjectSerializer}
    )
    def post(self, request: Request) -> Response:
        return Response(ProjectSerializer(start_sample(signed_in(request))).data, status=202)
