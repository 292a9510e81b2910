import email
import email.policy
import os
import re
import runpy
from unittest import mock

import pytest
from aiosmtpd.controller import Controller
from django.core.cache import cache
from django.test import Client

from demeanor import settings as site_settings
from projects.models import User
from tests.factories import client_of
from tests.services import free_ports
from tests.visiting import PASSWORD


def mailers_at(port):
    """As the site's own settings read them from the environment."""
    given = {"EMAIL_URL": f"smtp://127.0.0.1:{port}", "DEMEANOR_URL": "http://lab.test"}
    with mock.patch.dict(os.environ, given):
        return runpy.run_path(site_settings.__file__)["MAILERS"]


@pytest.fixture
def inbox(settings):
    received, [port] = [], free_ports(1)

    class Keeper:
        async def handle_DATA(self, server, session, envelope):
            message = email.message_from_bytes(envelope.content, policy=email.policy.default)
            received.append((envelope.rcpt_tos, message.get_content()))
            return "250 OK"

    settings.MAILERS = mailers_at(port)
    settings.SENDS_MAIL, settings.SITE_URL = True, "http://lab.test"
    cache.clear()
    server = Controller(Keeper(), hostname="127.0.0.1", port=port)
    server.start()
    yield received
    server.stop()


def path_in(mail):
    return re.search(r"http://lab\.test(\S+)", mail[1])[1]


def test_someone_invited_by_mail_can_reset_their_password_by_mail(admin, inbox):
    client_of(admin).post("/p/pilot/people/", {"role": "annotator", "email": "new@lab.test"})
    assert inbox[0][0] == ["new@lab.test"]
    account = {"username": "new", "password1": PASSWORD, "password2": PASSWORD}
    Client().post(path_in(inbox[0]), account)

    browser = Client()
    replies = [
        browser.post("/forgotten/", {"email": address}).status_code
        for address in ("NEW@lab.test", "new@lab.test", "nobody@lab.test")
    ]
    assert (replies, len(inbox)) == ([302] * 3, 2)
    chosen = dict.fromkeys(["new_password1", "new_password2"], "another long phrase")
    browser.post(browser.get(path_in(inbox[1])).url, chosen)
    assert User.objects.get(username="new").check_password("another long phrase")


def test_a_mail_that_cannot_be_sent_leaves_no_invitation(admin, inbox, settings):
    settings.MAILERS = mailers_at(*free_ports(1))
    page = client_of(admin).post("/p/pilot/people/", {"role": "admin", "email": "new@lab.test"})
    assert "could not be sent" in page.text
    assert not admin.project.invitations.exists()
