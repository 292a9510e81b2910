"""A launched study: its progress, people and data."""

from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from projects.api.forms import schema_of, valid_filters, valid_form
from studies import cells, erasure, exclusion, exports, progress, recruiting, roster, slots
from studies.api.building import StudyAPI
from studies.api.serializers import (
    ClipCellsSerializer,
    ParticipantSerializer,
    PersonalLinkSerializer,
    StudyProgressSerializer,
)
from studies.forms.running import DecisionForm, ExportForm, LinksForm, ParticipantFilterForm
from studies.models import Participant


class StudyProgress(StudyAPI):
    @extend_schema(summary="Count a study's people", responses=StudyProgressSerializer)
    def get(self, request: Request) -> Response:
        return Response(StudyProgressSerializer(progress.study_progress(self.study)).data)


class StudyCells(StudyAPI):
    @extend_schema(summary="Count each clip's judgments", responses=ClipCellsSerializer(many=True))
    def get(self, request: Request) -> Response:
        return self.paged(cells.ByClip(self.study), ClipCellsSerializer)


class Participants(StudyAPI):
    @extend_schema(
        summary="List participants",
        parameters=[schema_of(ParticipantFilterForm)],
        responses=ParticipantSerializer(many=True),
    )
    def get(self, request: Request) -> Response:
        filters = valid_filters(request, ParticipantFilterForm)
        people = roster.find_participants(self.study, **filters)
        return self.paged(people, ParticipantSerializer)


class RosterAPI(StudyAPI):
    def person(self, number: int) -> Participant:
        return get_object_or_404(roster.find_participants(self.study), number=number)

    def described(self, number: int) -> Response:
        return Response(ParticipantSerializer(self.person(number)).data)


class OneParticipant(RosterAPI):
    @extend_schema(summary="Read a participant", responses=ParticipantSerializer)
    def get(self, request: Request, number: int) -> Response:
        return self.described(number)

    @extend_schema(summary="Erase a participant's data for good", responses={204: None})
    def delete(self, request: Request, number: int) -> Response:
        erasure.erase(self.person(number), self.membership.user)
        return Response(status=204)


class Exclusion(RosterAPI):
    @extend_schema(
        summary="Exclude a participant, keep them, or leave them to the rules",
        request=schema_of(DecisionForm),
        responses=ParticipantSerializer,
    )
    def post(self, request: Request, number: int) -> Response:
        person, form = self.person(number), valid_form(request, DecisionForm)
        exclusion.decide(person, self.membership.user, **form.cleaned_data)
        return self.described(number)


class Release(RosterAPI):
    @extend_schema(summary="Release a slot", request=None, responses=ParticipantSerializer)
    def post(self, request: Request, number: int) -> Response:
        slots.release_by_hand(self.person(number), self.membership.user)
        return self.described(number)


class Links(StudyAPI):
    @extend_schema(summary="List personal links", responses=PersonalLinkSerializer(many=True))
    def get(self, request: Request) -> Response:
        return self.paged(self.study.links.order_by("pk"), PersonalLinkSerializer)

    @extend_schema(
        summary="Make a personal link for each label that has none",
        request=schema_of(LinksForm),
        responses=PersonalLinkSerializer(many=True),
    )
    def post(self, request: Request) -> Response:
        form = valid_form(request, LinksForm)
        recruiting.add_links(self.study, self.membership.user, **form.cleaned_data)
        return self.get(request)


class OneLink(StudyAPI):
    @extend_schema(summary="Revoke a personal link", responses={204: None})
    def delete(self, request: Request, link_id: int) -> Response:
        link = get_object_or_404(self.study.links, pk=link_id)
        recruiting.revoke_link(link, self.membership.user)
        return Response(status=204)


class StudyData(StudyAPI):
    @extend_schema(
        summary="Download long, wide (or a recording study's answers), participants or codebook,"
        " as csv or xlsx",
        parameters=[schema_of(ExportForm)],
        responses={(200, "*/*"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, layout: str, suffix: str) -> HttpResponseBase:
        with_ids = ExportForm(request.query_params).wants_ids()
        return exports.download(self.membership, self.study, layout, suffix, with_ids)
