"""Who has followed a study's link, and whether they may come in."""

import time
from collections.abc import Mapping
from dataclasses import dataclass

from django.core.cache import cache
from django.shortcuts import get_object_or_404
from django.utils.crypto import salted_hmac

from projects import limits
from projects.refusal import Conflict, Refusal
from studies import enrolment, recruiting, slots
from studies.models import Participant, PersonalLink, Recruiter, State, Study
from studies.wording import words

LEAST_VISITOR_CHARACTERS = 16


class TooMany(Refusal):
    status = 429


@dataclass(frozen=True)
class Arrival:
    """`who` stands for one person, and is empty where the link does not say who they are."""

    study: Study
    who: str = ""
    external_id: str = ""

    def enrolled(self) -> Participant | None:
        return enrolment.enrolled(self.study, self.who) if self.who else None

    def obstacle(self) -> str:
        """What to tell someone who may not consent."""
        slots.expire(self.study)
        reason = enrolment.why_not_open(self.study) or ("" if self.who else "missing_id")
        return words(self.study)[reason] if reason else ""


def arrive(token: str, query: Mapping[str, str], visitor: str) -> Arrival:
    """`visitor` is a random string, which tells the people on an open link apart."""
    if link := PersonalLink.objects.select_related("study").filter(token=token).first():
        return Arrival(link.study, link.who, link.label)
    study = get_object_or_404(Study.objects.exclude(state=State.IMPORTED), token=token)
    if study.has_platform and recruiting.is_id(sent := query.get(study.id_parameter, "").strip()):
        return Arrival(study, f"id:{sent}", sent)
    if study.recruiter == Recruiter.OPEN and len(visitor) >= LEAST_VISITOR_CHARACTERS:
        return Arrival(study, f"visitor:{visitor}")
    return Arrival(study)


def consent(arrival: Arrival, network_address: str) -> Participant:
    if known := arrival.enrolled():
        return known
    if not arrival.who:
        raise Conflict(arrival.obstacle())
    if arrival.study.recruiter != Recruiter.PERSONAL:
        _count(arrival.study, network_address)
    return enrolment.enrol(arrival.study, arrival.who, arrival.external_id)


def _count(study: Study, network_address: str) -> None:
    """The address is not kept: only a keyed hash, in this process's memory, for one period."""
    period = int(time.time() // limits.ENROLMENT_SECONDS)
    visitor = f"{study.token} {period} {network_address}"
    key = salted_hmac("enrolments", visitor, algorithm="sha256").hexdigest()
    cache.add(key, 0, 2 * limits.ENROLMENT_SECONDS)
    if cache.incr(key) > limits.ENROLMENTS_PER_ADDRESS:
        raise TooMany(words(study)["crowded"])
