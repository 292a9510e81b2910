from uuid import UUID

from django import forms
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.exchange import uploaded
from annotation.exchange.options import (
    UNKNOWN_CLIPS,
    FileMappingSerializer,
    LabelMappingSerializer,
    OptionsForm,
    TierMappingSerializer,
)
from annotation.exchange.upload_form import UploadForm
from annotation.models import CodeImport
from jobs.staging_api import OneStaged, StagedAPI, StagedList, StagedSerializer
from projects.api.forms import schema_of, valid_form
from projects.refusal import Conflict


class CodeFilesSerializer(serializers.Serializer):
    file = serializers.ListField(child=serializers.FileField())


class CodeImportSettingsSerializer(serializers.Serializer):
    name = serializers.CharField()
    scheme = serializers.CharField(help_text="An id; `new`, for ELAN; or blank for the best fit.")
    rater = serializers.CharField(help_text="For codes whose file names no rater.")
    unknown_clips = serializers.ChoiceField(list(UNKNOWN_CLIPS))
    correct = serializers.BooleanField(help_text="Replace stored codes that differ.")
    feeds_final = serializers.BooleanField()
    files = FileMappingSerializer(many=True)
    tiers = TierMappingSerializer(many=True)
    labels = LabelMappingSerializer(many=True)


class CodeImportSerializer(StagedSerializer):
    class Meta:
        model = CodeImport
        fields = [*StagedSerializer.Meta.fields, "settings"]


class ShownForm(forms.Form):
    shown = forms.IntegerField(
        required=False,
        help_text="The id of `reading`, as last read. If given, a newer preview gives 409.",
    )


class CodeImportAPI(StagedAPI):
    serializer_class = CodeImportSerializer


class CodeImports(CodeImportAPI, StagedList):
    parser_classes = [MultiPartParser]

    @extend_schema(
        summary="Send a table of codes, or ELAN files, for a preview",
        request=CodeFilesSerializer,
        responses={202: CodeImportSerializer},
    )
    def post(self, request: Request) -> Response:
        form = UploadForm({}, request.FILES)
        if not form.is_valid():
            return Response(form.errors, status=400)
        upload = uploaded.begin(self.project, form.cleaned_data["file"])
        return self.described(upload)


class OneCodeImport(CodeImportAPI, OneStaged):
    @extend_schema(
        summary="Change the settings or the ELAN mapping, and preview again",
        request=CodeImportSettingsSerializer,
        responses={202: CodeImportSerializer},
    )
    def patch(self, request: Request, upload_id: UUID) -> Response:
        upload, admin = self.upload(upload_id), self.membership.is_admin
        form = valid_form(
            request, OptionsForm, initial=upload.settings, project=self.project, may_add_clips=admin
        )
        uploaded.start_reading(upload, form.options())
        return self.described(upload)


class ConfirmCodeImport(CodeImportAPI):
    @extend_schema(
        summary="Store the previewed codes",
        request=schema_of(ShownForm),
        responses={202: CodeImportSerializer},
    )
    def post(self, request: Request, upload_id: UUID) -> Response:
        upload = self.upload(upload_id)
        if valid_form(request, ShownForm).cleaned_data["shown"] not in (None, upload.reading_id):
            raise Conflict("This import has been changed since that preview. Read it again.")
        uploaded.confirm(upload, self.membership)
        return self.described(upload)
