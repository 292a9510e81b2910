import pytest
from django.contrib.sessions.models import Session
from django.utils import timezone

from projects.models import User
from tests.factories import client_of


@pytest.mark.parametrize(
    "end",
    [
        lambda: Session.objects.update(expire_date=timezone.now()),
        lambda: Session.objects.all().delete(),
        lambda: User.objects.update(is_active=False),
        lambda: User.objects.update(password="another"),
    ],
)
def test_a_session_ends_with_its_time_its_user_or_their_password(admin, end):
    client = client_of(admin)
    assert client.get("/p/pilot/").status_code == 200
    end()
    assert client.get("/p/pilot/")["Location"].startswith("/login/")
