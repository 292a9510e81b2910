from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from corpus import library
from corpus.correcting import correct_clip
from corpus.exporting import clips_table
from corpus.forms import ClipFilterForm, ClipForm
from corpus.media.delivery import send_rendition
from corpus.models import Clip, Recording, Speaker, Transcript
from corpus.speakers import find_speakers
from corpus.tables.downloads import table_download
from jobs.api import JobSerializer
from projects import audit
from projects.api.base import ProjectAPI
from projects.api.forms import schema_of, valid_filters, valid_form
from projects.models import Role


class RecordingSerializer(serializers.ModelSerializer):
    playable = serializers.ListField(child=serializers.CharField())
    job = JobSerializer(allow_null=True)

    class Meta:
        model = Recording
        fields = ["original_name", "ready", "duration", "file_format", "playable", "job"]


class ClipSerializer(serializers.ModelSerializer):
    speaker = serializers.CharField(allow_null=True)
    transcript = serializers.CharField(source="transcript.text", allow_null=True)
    machine_transcript = serializers.BooleanField(source="transcript.machine", allow_null=True)
    attributes = serializers.DictField(source="all_attributes", child=serializers.CharField())
    recording = RecordingSerializer(allow_null=True)

    class Meta:
        model = Clip
        fields = [
            "id",
            "name",
            "speaker",
            "truth",
            "topic",
            "transcript",
            "machine_transcript",
            "attributes",
            "left_out",
            "recording",
        ]


class Clips(ProjectAPI):
    @extend_schema(
        summary="List clips",
        parameters=[schema_of(ClipFilterForm)],
        responses=ClipSerializer(many=True),
    )
    def get(self, request: Request) -> Response:
        filters = valid_filters(request, ClipFilterForm)
        return self.paged(library.find_clips(self.project, **filters), ClipSerializer)


class SpeakerSerializer(serializers.ModelSerializer):
    clips = serializers.IntegerField(source="clip_count")
    truthful = serializers.IntegerField()
    deceptive = serializers.IntegerField()

    class Meta:
        model = Speaker
        fields = ["id", "code", "attributes", "clips", "truthful", "deceptive"]


class Speakers(ProjectAPI):
    @extend_schema(
        summary="List speakers",
        parameters=[OpenApiParameter("search", description="Part of a speaker's code.")],
        responses=SpeakerSerializer(many=True),
    )
    def get(self, request: Request) -> Response:
        speakers = find_speakers(self.project, request.query_params.get("search", ""))
        return self.paged(speakers, SpeakerSerializer)


class ClipAPI(ProjectAPI):
    def clip(self, clip_id: int) -> Clip:
        return get_object_or_404(library.find_clips(self.project), pk=clip_id)


class OneClip(ClipAPI):
    writing_role = Role.ADMIN

    @extend_schema(summary="Read a clip", responses=ClipSerializer)
    def get(self, request: Request, clip_id: int) -> Response:
        return Response(ClipSerializer(self.clip(clip_id)).data)

    @extend_schema(
        summary="Correct a clip",
        description="`attribute:NAME` changes an attribute that the clip has.",
        request=schema_of(ClipForm),
        responses=ClipSerializer,
    )
    def patch(self, request: Request, clip_id: int) -> Response:
        clip = self.clip(clip_id)
        form = valid_form(request, ClipForm, clip=clip)
        correct_clip(clip, self.membership.user, form.changes())
        return self.get(request, clip_id)


class TranscriptSerializer(serializers.ModelSerializer):
    class Meta:
        model = Transcript
        fields = ["text", "source", "machine", "created_at"]


class VersionsSerializer(serializers.Serializer):
    transcripts = TranscriptSerializer(many=True)
    recordings = RecordingSerializer(many=True)


class Versions(ClipAPI):
    @extend_schema(
        summary="List a clip's transcripts and recordings, newest first",
        responses=VersionsSerializer,
    )
    def get(self, request: Request, clip_id: int) -> Response:
        return Response(VersionsSerializer(library.versions_of(self.clip(clip_id))).data)


class Media(ClipAPI):
    @extend_schema(
        summary="Fetch a rendition: full, silent, audio, thumbnail or waveform",
        responses={(200, "*/*"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, clip_id: int, rendition: str) -> HttpResponseBase:
        clip = self.clip(clip_id)
        response = send_rendition(request, clip.recording, rendition)
        audit.record(self.project, self.membership.user, f"downloaded the clip {clip}: {rendition}")
        return response


class ClipsTable(ProjectAPI):
    @extend_schema(
        summary="Download the clips table as csv or xlsx",
        responses={(200, "*/*"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, suffix: str) -> HttpResponseBase:
        return table_download(self.membership, "clips", suffix, *clips_table(self.project, suffix))
