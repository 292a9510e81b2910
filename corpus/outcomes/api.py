from uuid import UUID

from django.http.response import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from corpus.models import Outcome, OutcomeImport
from corpus.outcomes import catalogue, editing, tables, uploaded
from corpus.outcomes.forms import ChosenOutcomesForm, MissingForm, OutcomeTableForm, ValueForm
from jobs.api import or_deferred
from jobs.staging_api import OneStaged, StagedAPI, StagedList, StagedSerializer
from projects.api.base import COUNTS, ProjectAPI
from projects.api.forms import schema_of, valid_form
from projects.deleting import ConfirmationForm
from projects.models import Role
from projects.refusal import Refusal


class OutcomeSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    unit = serializers.CharField(help_text="speaker or clip")
    count = serializers.IntegerField()
    mean = serializers.FloatField(allow_null=True)
    lowest = serializers.FloatField(allow_null=True)
    highest = serializers.FloatField(allow_null=True)
    sources = serializers.ListField(child=serializers.CharField())


class OutcomeRecordSerializer(serializers.ModelSerializer):
    speaker = serializers.CharField(allow_null=True)
    clip = serializers.CharField(allow_null=True)

    class Meta:
        model = Outcome
        fields = ["speaker", "clip", "value", "source", "origin", "current", "created_at"]


class OutcomeImportSerializer(StagedSerializer):
    class Meta:
        model = OutcomeImport
        fields = [*StagedSerializer.Meta.fields, "file_name", "source", "missing"]


class Outcomes(ProjectAPI):
    @extend_schema(summary="List outcomes", responses=OutcomeSerializer(many=True))
    def get(self, request: Request) -> Response:
        return self.paged(catalogue.summaries(self.project), OutcomeSerializer)


class OutcomeValues(ProjectAPI):
    writing_role = Role.ADMIN

    @extend_schema(
        summary="List an outcome's values, with those that they replaced",
        responses=OutcomeRecordSerializer(many=True),
    )
    def get(self, request: Request, outcome_id: int) -> Response:
        outcome = catalogue.outcome_of(self.project, outcome_id)
        return self.paged(catalogue.history(self.project, outcome), OutcomeRecordSerializer)

    @extend_schema(
        summary="Add or correct one value, or take it back with null",
        request=schema_of(ValueForm),
        responses={204: None},
    )
    def post(self, request: Request, outcome_id: int) -> Response:
        outcome = catalogue.outcome_of(self.project, outcome_id)
        form = valid_form(request, ValueForm)
        if "value" not in request.data:
            raise Refusal("Send a value, or null to take the stored one back.")
        editing.correct_value(self.project, self.membership.user, outcome, **form.cleaned_data)
        return Response(status=204)


class OutcomeDeletion(ProjectAPI):
    role = Role.ADMIN

    @extend_schema(summary="Count what deleting an outcome would take", responses=COUNTS)
    def get(self, request: Request, outcome_id: int) -> Response:
        outcome = catalogue.outcome_of(self.project, outcome_id)
        return Response(editing.contents_of_outcome(self.project, outcome))

    @extend_schema(
        summary="Delete an outcome with all its values",
        request=schema_of(ConfirmationForm),
        responses=or_deferred({204: None}),
    )
    def post(self, request: Request, outcome_id: int) -> Response:
        outcome = catalogue.outcome_of(self.project, outcome_id)
        typed = valid_form(request, ConfirmationForm).cleaned_data["confirm"]
        editing.delete_outcome(self.project, self.membership.user, outcome, typed)
        return Response(status=204)


class OutcomesTable(ProjectAPI):
    @extend_schema(
        summary="Download outcomes as csv or xlsx",
        parameters=[OpenApiParameter("layout", enum=list(tables.LAYOUTS), location="path")],
        responses={(200, "*/*"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, layout: str, suffix: str) -> HttpResponseBase:
        return tables.download(self.membership, layout, suffix)


class UploadAPI(StagedAPI):
    role = Role.ADMIN
    serializer_class = OutcomeImportSerializer


class OutcomeImports(UploadAPI, StagedList):
    parser_classes = [MultiPartParser]

    @extend_schema(
        summary="Send a table of outcomes, to be read for a preview",
        request=schema_of(OutcomeTableForm),
        responses={202: OutcomeImportSerializer},
    )
    def post(self, request: Request) -> Response:
        upload = uploaded.receive(
            self.project, **valid_form(request, OutcomeTableForm).cleaned_data
        )
        return self.described(upload)


class OneOutcomeImport(UploadAPI, OneStaged):
    @extend_schema(
        summary="Change the codes for missing values, and preview again",
        request=schema_of(MissingForm),
        responses={202: OutcomeImportSerializer},
    )
    def patch(self, request: Request, upload_id: UUID) -> Response:
        upload = self.upload(upload_id)
        form = valid_form(request, MissingForm, initial={"missing": upload.missing})
        uploaded.start_reading(upload, **form.cleaned_data)
        return self.described(upload)


class OutcomeConfirmation(UploadAPI):
    @extend_schema(
        summary="Store the previewed outcomes",
        request=schema_of(ChosenOutcomesForm),
        responses={202: OutcomeImportSerializer},
    )
    def post(self, request: Request, upload_id: UUID) -> Response:
        upload = self.upload(upload_id)
        chosen = valid_form(request, ChosenOutcomesForm, upload=upload).cleaned_data["outcomes"]
        uploaded.confirm(upload, self.membership.user, chosen)
        return self.described(upload)
