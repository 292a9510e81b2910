from typing import Any
from uuid import UUID

from django import forms
from django.http.response import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import reconciliation
from annotation.models import Resolution
from corpus.media.delivery import send_rendition
from jobs.api import or_deferred
from projects import limits
from projects.api.base import ProjectAPI
from projects.api.forms import schema_of, valid_form
from projects.models import Role


class DecisionsForm(forms.Form):
    decisions = forms.JSONField(help_text="A code for some or all of the disputed categories.")
    note = forms.CharField(required=False, max_length=limits.NOTE_CHARACTERS)
    version = forms.CharField(
        required=False, help_text="As last read. The answer is 409 if anyone has decided since."
    )


class BlindSerializer(serializers.Serializer):
    clip = serializers.IntegerField(required=False, help_text="Sent only to coordinators.")
    name = serializers.CharField(help_text="Of the case: random, and the same for every member.")

    def to_representation(self, instance: Any) -> Any:
        data = super().to_representation(instance)
        if not self.context["view"].membership.is_coordinator:
            del data["clip"]
        return data


class DisputeSerializer(BlindSerializer):
    token = serializers.UUIDField()
    categories = serializers.ListField(child=serializers.CharField())


class BacklogSerializer(serializers.Serializer):
    awaited = serializers.IntegerField(help_text="Someone has yet to code them.")
    to_lock = serializers.IntegerField()
    open = serializers.IntegerField()
    decided = serializers.IntegerField()


class OpinionSerializer(serializers.Serializer):
    rater = serializers.CharField()
    codes = serializers.JSONField()
    spans = serializers.JSONField()
    note = serializers.CharField()


class ResolutionSerializer(serializers.ModelSerializer):
    member = serializers.CharField(allow_null=True)

    class Meta:
        model = Resolution
        fields = ["category", "value", "note", "member", "created_at"]


class CaseSerializer(BlindSerializer):
    clip = serializers.IntegerField(source="clip.pk", help_text="Sent only to coordinators.")
    token = serializers.UUIDField()
    version = serializers.CharField()
    opinions = OpinionSerializer(many=True)
    disputed = serializers.ListField(
        child=serializers.CharField(), help_text="The categories on which you may decide."
    )
    final = serializers.JSONField(help_text="An open disagreement has no final code.")
    history = ResolutionSerializer(many=True)

    def to_representation(self, case: Any) -> Any:
        return super().to_representation(vars(case) | {"disputed": list(case.disputed)})


class ReconcilingAPI(ProjectAPI):
    role = Role.ANNOTATOR


class Disputes(ReconcilingAPI):
    @extend_schema(
        summary="List the locked clips whose disagreements you may decide",
        parameters=[OpenApiParameter("decided", bool, description="List the decided ones.")],
        responses=DisputeSerializer(many=True),
    )
    def get(self, request: Request) -> Response:
        decided = request.query_params.get("decided") in serializers.BooleanField.TRUE_VALUES
        return self.paged(reconciliation.Queue(self.membership, decided), DisputeSerializer)


class Backlog(ProjectAPI):
    @extend_schema(summary="Count the disputed clips by stage", responses=BacklogSerializer)
    def get(self, request: Request) -> Response:
        return Response(BacklogSerializer(reconciliation.backlog_of(self.project)).data)


class Lock(ProjectAPI):
    @extend_schema(
        summary="Lock every shared clip that all its coders have finished",
        request=None,
        responses=or_deferred(inline_serializer("Locked", {"clips": serializers.IntegerField()})),
    )
    def post(self, request: Request) -> Response:
        return Response({"clips": reconciliation.lock_clips(self.project, self.membership.user)})


class OneCase(ReconcilingAPI):
    @extend_schema(summary="Read a locked clip's codes side by side", responses=CaseSerializer)
    def get(self, request: Request, token: UUID) -> Response:
        case = reconciliation.case_of(self.membership, token)
        return Response(CaseSerializer(case, context=self.get_serializer_context()).data)

    @extend_schema(
        summary="Decide on a clip's disagreements",
        request=schema_of(DecisionsForm),
        responses=CaseSerializer,
    )
    def post(self, request: Request, token: UUID) -> Response:
        reconciliation.case_of(self.membership, token)  # a missing case is reported first
        form = valid_form(request, DecisionsForm)
        reconciliation.resolve(self.membership, token, **form.cleaned_data)
        return self.get(request, token)


class CaseMedia(ReconcilingAPI):
    @extend_schema(
        summary="Fetch a disputed clip's recording", responses={(200, "*/*"): OpenApiTypes.BINARY}
    )
    def get(self, request: Request, token: UUID) -> HttpResponseBase:
        case = reconciliation.case_of(self.membership, token)
        return send_rendition(request, case.recording, case.rendition or "")
