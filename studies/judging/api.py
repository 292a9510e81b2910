"""What the trial screen calls. The secret in the address is the only credential."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from projects.api.parsing import BoundedJSONParser
from studies import entrance
from studies.answering import LARGEST, MEASURES, MOST_FAILURES, Report, advance, participant_with
from studies.erasure import erase
from studies.models import Recruiter


class ConsentSerializer(serializers.Serializer):
    visitor = serializers.CharField(
        default="",
        min_length=entrance.LEAST_VISITOR_CHARACTERS,
        help_text="For an open link: a random string. Sending it again gives the same participant.",
    )


class EnrolledSerializer(serializers.Serializer):
    token = serializers.CharField()
    page = serializers.CharField(source="get_absolute_url")


class ReportSerializer(serializers.Serializer):
    trial = serializers.UUIDField()
    responses = serializers.DictField(required=False, help_text="By the key of each question.")
    measures = serializers.DictField(
        child=serializers.IntegerField(min_value=0, max_value=LARGEST),
        required=False,
        help_text=f"Any of: {', '.join(MEASURES)}.",
    )
    failures = serializers.IntegerField(
        default=0, min_value=0, max_value=MOST_FAILURES, help_text="Playback failures so far."
    )
    skipped = serializers.BooleanField(default=False)

    def validate_measures(self, measures: dict[str, int]) -> dict[str, int]:
        if set(measures) - set(MEASURES):
            raise serializers.ValidationError(f"Send only: {', '.join(MEASURES)}.")
        return measures


class StateSerializer(serializers.Serializer):
    total = serializers.IntegerField(help_text="How many judgments this participant has in all.")
    trials = serializers.ListField(
        child=serializers.DictField(), help_text="The open trials. Only the first can be answered."
    )
    end = serializers.DictField(allow_null=True, help_text="With `code` once all is stored.")


class AnswerParser(BoundedJSONParser):
    checks_text = False  # a stray character is dropped later, and must not cost the answer


class ParticipantAPI(APIView):
    authentication_classes = ()
    permission_classes = ()
    parser_classes = (AnswerParser,)


class Join(ParticipantAPI):
    @extend_schema(
        summary="Consent, and so take a slot",
        description="`token` ends the study's link or a personal link. A recruiter's id goes in "
        "the query, as in the link.",
        tags=["participants"],
        request=ConsentSerializer,
        responses=EnrolledSerializer,
    )
    def post(self, request: Request, token: str) -> Response:
        sent = ConsentSerializer(data=request.data)
        sent.is_valid(raise_exception=True)
        arrival = entrance.arrive(token, request.GET.dict(), sent.validated_data["visitor"])
        if not arrival.who and arrival.study.recruiter == Recruiter.OPEN:
            least = entrance.LEAST_VISITOR_CHARACTERS
            needed = f"An open link needs a random string of {least} characters or more."
            raise serializers.ValidationError({"visitor": [needed]})
        participant = entrance.consent(arrival, request.META.get("REMOTE_ADDR", ""))
        return Response(EnrolledSerializer(participant).data)


class Judge(ParticipantAPI):
    @extend_schema(
        summary="Answer a trial, or with an empty object resume",
        description="A repeat changes nothing. 425 means too early: send the same again later. "
        "409 means that this is not the next trial.",
        tags=["participants"],
        request=ReportSerializer,
        responses=StateSerializer,
    )
    def post(self, request: Request, token: str) -> Response:
        report = None
        if request.data:
            sent = ReportSerializer(data=request.data)
            sent.is_valid(raise_exception=True)
            report = Report(**sent.validated_data)
        return Response(advance(participant_with(token), report))

    @extend_schema(
        summary="Withdraw, and erase one's answers", tags=["participants"], responses={204: None}
    )
    def delete(self, request: Request, token: str) -> Response:
        erase(participant_with(token))
        return Response(status=204)
