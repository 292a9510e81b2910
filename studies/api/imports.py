from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from jobs.staging_api import OneStaged, StagedAPI, StagedList, StagedSerializer
from projects.api.forms import schema_of, valid_form
from studies.forms.running import JudgmentsForm
from studies.imports import uploaded
from studies.models import JudgmentUpload


class JudgmentUploadSerializer(StagedSerializer):
    study = serializers.IntegerField(source="study_id", allow_null=True, help_text="Once stored.")

    class Meta:
        model = JudgmentUpload
        fields = [*StagedSerializer.Meta.fields, "file_name", "study"]


class UploadAPI(StagedAPI):
    serializer_class = JudgmentUploadSerializer


class JudgmentImports(UploadAPI, StagedList):
    parser_classes = [MultiPartParser]

    @extend_schema(
        summary="Send a table of judgments, to be read for a preview",
        request=schema_of(JudgmentsForm),
        responses={202: JudgmentUploadSerializer},
    )
    def post(self, request: Request) -> Response:
        form = valid_form(request, JudgmentsForm)
        upload = uploaded.receive(self.membership, **form.cleaned_data)
        return self.described(upload)


class OneJudgmentImport(UploadAPI, OneStaged):
    pass


class JudgmentConfirmation(UploadAPI):
    @extend_schema(
        summary="Store the previewed judgments",
        request=None,
        responses={202: JudgmentUploadSerializer},
    )
    def post(self, request: Request, upload_id: UUID) -> Response:
        upload = self.upload(upload_id)
        uploaded.confirm(upload, self.membership)
        return self.described(upload)
