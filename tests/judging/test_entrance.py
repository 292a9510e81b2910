import re
from html import unescape

import pytest
from django.test import Client
from django.urls import reverse

from projects import limits
from studies.building import set_state
from studies.recruiting import add_links, study_path, study_query
from studies.wording import PHRASES
from tests.judging.dumping import database_text


def agree(client, address, **extra):
    visitor = re.search(r'name="visitor" value="(.*?)"', client.get(address).text)[1]
    return client.post(address, {"consent": "yes", "visitor": visitor}, **extra)


def test_opening_a_link_or_declining_takes_no_slot(launched, client):
    study = launched(target=1)
    address = study_path(study)
    assert client.head(address).status_code == 200
    assert "I agree" in client.get(address).text
    assert PHRASES["declined"].default in client.post(address, {"consent": "no"}).text
    assert (study.participants.count(), study.slots.count()) == (0, 0)


def test_an_open_link_enrols_once_and_offers_a_shared_browser_a_choice(launched, client):
    study = launched()
    address, form = study_path(study), {"consent": "yes", "visitor": "v" * 32}
    own = client.post(address, form).url
    assert Client(enforce_csrf_checks=True).post(address, form).url == own
    assert own in client.get(address).text
    assert own not in Client().get(address).text
    assert agree(client, address + "?new").url != own
    assert study.participants.count() == 2


def test_the_same_id_resumes_on_any_device_even_when_the_study_is_shut(launched):
    study = launched(recruiter="prolific")
    address = study_path(study) + "?STUDY_ID=1&PROLIFIC_PID="
    own = agree(Client(), address + "5f3a").url
    set_state(study, None, "paused")
    assert Client().get(address + "5F3A%20").url == own
    assert Client().post(address + "5f3a", {"consent": "yes"}).url == own
    assert PHRASES["paused"].default in Client().get(address + "other").text
    assert Client().post(address + "other", {"consent": "yes"}).status_code == 409
    assert [person.external_id for person in study.participants.all()] == ["5f3a"]


@pytest.mark.parametrize("recruiter", ["prolific", "sona", "personal"])
def test_a_link_without_a_real_id_enrols_nobody(launched, client, recruiter):
    study = launched(recruiter=recruiter, return_address="https://a.invalid/?survey_code=X")
    name = study.id_parameter
    for query in ("", study_query(study), f"?{name}=", f"?{name}={'x' * 201}"):
        address = study_path(study) + query
        assert PHRASES["missing_id"].default in client.get(address).text
        assert client.post(address, {"consent": "yes"}).status_code == 409
    assert client.post(f"{study_path(study)}?{name}=a%00", {"consent": "yes"}).status_code == 400
    assert not study.participants.exists()


def test_a_program_on_an_open_link_is_told_to_name_its_visitor(launched, client):
    refused = client.post(reverse("api-join", args=[launched().token]), {}, "application/json")
    assert (refused.status_code, list(refused.json())) == (400, ["visitor"])


def test_a_personal_link_is_one_person(launched):
    study = launched(recruiter="personal")
    add_links(study, None, ["Seat 1", "Seat 2"])
    first, second = (reverse("join", args=[link.token]) for link in study.links.order_by("pk"))
    own = agree(Client(), first).url
    assert Client().get(first).url == own != agree(Client(), second).url
    assert study.participants.get(number=1).external_id == "Seat 1"


def test_sona_gets_its_survey_code_back(launched, bot, client):
    credit = "https://sona.invalid/credit?experiment_id=7&survey_code="
    declined = "https://sona.invalid/no?who={id}"
    study = launched(1, recruiter="sona", return_address=credit + "XXXX", decline_address=declined)
    assert bot(study, "?id=a%26b").finish()["address"] == credit + "a%26b"
    page = client.post(study_path(study) + "?id=9", {"consent": "no"}).text
    assert "https://sona.invalid/no?who=9" in page


def test_a_class_shares_an_address_but_a_flood_is_stopped_and_no_address_kept(
    launched, monkeypatch
):
    assert limits.ENROLMENTS_PER_ADDRESS >= 500
    monkeypatch.setattr(limits, "ENROLMENTS_PER_ADDRESS", 3)
    monkeypatch.setattr(limits, "ENROLMENT_SECONDS", 10**10)
    study = launched(recruiter="prolific")
    address = study_path(study) + "?PROLIFIC_PID="

    def consent(who, network="127.0.0.77"):
        return Client(REMOTE_ADDR=network).post(address + who, {"consent": "yes"}).status_code

    assert [consent(who) for who in "abcda"] == [302, 302, 302, 429, 302]
    assert consent("d", "127.0.0.78") == 302
    assert "127.0.0.7" not in database_text()


def test_every_word_can_be_replaced_and_stays_text(launched, client):
    wording = {key: f"<i>שלום עולם {'א' * number}" for number, key in enumerate(PHRASES)}
    study = launched(language="he", wording=wording)
    address = study_path(study)
    pages = [client.get(address), client.post(address, {"consent": "no"})]
    pages += [client.get(agree(client, address).url), client.get(address)]
    for page in pages:
        assert 'lang="he"' in page.text and 'dir="rtl"' in page.text and "<i>" not in page.text
        visible = unescape(re.sub(r"<script.*?</script>|<.*?>", "", page.text))
        assert re.findall("[A-Za-z]{2,}", visible) == []
