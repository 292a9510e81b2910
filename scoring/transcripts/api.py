from uuid import UUID

from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from corpus.media.delivery import send_rendition
from corpus.models import Rendition
from jobs.api import or_deferred
from projects import limits
from projects.api.base import ProjectAPI
from projects.api.forms import schema_of, valid_form
from projects.models import Role
from scoring.transcripts import assigning, correcting
from scoring.transcripts.forms import AssignmentForm


class WorkloadSerializer(serializers.Serializer):
    member = serializers.IntegerField(source="pk")
    username = serializers.CharField(source="user.username")
    assigned = serializers.IntegerField()
    finished = serializers.IntegerField()
    untouched = serializers.IntegerField()


class OwnCorrectionSerializer(serializers.Serializer):
    token = serializers.UUIDField(source="pk")
    finished_at = serializers.DateTimeField(allow_null=True)


class CorrectionSerializer(serializers.Serializer):
    token = serializers.UUIDField()
    text = serializers.CharField()
    stamp = serializers.CharField()
    words = serializers.JSONField(help_text="Each is [from, to] in UTF-16 units, then in seconds.")
    timed = serializers.BooleanField(help_text="False if the words are merely spread evenly.")
    finished = serializers.BooleanField()


class CorrectedTextSerializer(serializers.Serializer):
    text = serializers.CharField(
        allow_blank=True, trim_whitespace=False, max_length=limits.TRANSCRIPT_BYTES
    )
    stamp = serializers.CharField(help_text="Of the text that this one was made from.")
    finish = serializers.BooleanField(default=False)


class CorrectionSavedSerializer(serializers.Serializer):
    stamp = serializers.CharField()
    total = serializers.IntegerField()
    finished = serializers.IntegerField()
    next = serializers.UUIDField(allow_null=True)


class CorrectionOvertakenSerializer(serializers.Serializer):
    detail = serializers.CharField()
    text = serializers.CharField()
    stamp = serializers.CharField(help_text="Send this to save over that text.")


class Assignments(ProjectAPI):
    @extend_schema(summary="See who corrects transcripts", responses=WorkloadSerializer(many=True))
    def get(self, request: Request) -> Response:
        return self.paged(assigning.workloads(self.project), WorkloadSerializer)

    @extend_schema(
        summary="Assign transcripts for correction",
        request=schema_of(AssignmentForm),
        responses=or_deferred({204: None}),
    )
    def post(self, request: Request) -> Response:
        form = valid_form(request, AssignmentForm, project=self.project)
        assigning.assign(self.project, self.membership.user, **form.cleaned_data)
        return Response(status=204)


class Withdraw(ProjectAPI):
    @extend_schema(
        summary="Take back the transcripts that a member has not begun",
        request=None,
        responses={204: None},
    )
    def post(self, request: Request, member_id: int) -> Response:
        member = get_object_or_404(self.project.memberships, pk=member_id)
        assigning.withdraw(member, self.membership.user)
        return Response(status=204)


class Take(ProjectAPI):
    @extend_schema(
        summary="Begin to correct a clip's transcript", request=None, responses=CorrectionSerializer
    )
    def post(self, request: Request, clip_id: int) -> Response:
        clip = get_object_or_404(self.project.clips, pk=clip_id)
        return Response(correcting.screen_of(assigning.take(self.membership, clip)))


class OwnAPI(ProjectAPI):
    role = Role.ANNOTATOR


class OwnCorrections(OwnAPI):
    @extend_schema(summary="List your corrections", responses=OwnCorrectionSerializer(many=True))
    def get(self, request: Request) -> Response:
        own = self.membership.corrections.defer("draft").order_by("pk")
        return self.paged(own, OwnCorrectionSerializer)


class OneCorrection(OwnAPI):
    @extend_schema(summary="Read a transcript that you correct", responses=CorrectionSerializer)
    def get(self, request: Request, token: UUID) -> Response:
        return Response(correcting.screen_of(correcting.own_correction(self.membership, token)))

    @extend_schema(
        summary="Save a draft of a correction, or finish it",
        request=CorrectedTextSerializer,
        responses={200: CorrectionSavedSerializer, 409: CorrectionOvertakenSerializer},
    )
    def put(self, request: Request, token: UUID) -> Response:
        correcting.own_correction(self.membership, token)  # another's is 404 whatever is sent
        sent = CorrectedTextSerializer(data=request.data)
        sent.is_valid(raise_exception=True)
        try:
            return Response(correcting.save(self.membership, token, **sent.validated_data))
        except correcting.Overtaken as other:
            return Response({"detail": str(other), "text": other.text, "stamp": other.stamp}, 409)


class Sound(OwnAPI):
    @extend_schema(
        summary="Fetch the sound of a transcript that you correct",
        responses={(200, "*/*"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, token: UUID) -> HttpResponseBase:
        recording = correcting.own_correction(self.membership, token).clip.recording
        return send_rendition(request, recording, Rendition.AUDIO)
