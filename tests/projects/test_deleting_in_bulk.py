import pytest
from django.apps import apps
from django.db import IntegrityError, connection, transaction

from corpus.models import Clip
from projects.bulk import delete_rows
from projects.models import Project
from studies.models import Study
from tests.factories import make_clips
from tests.test_permissions import world  # noqa: F401


def left_after(delete):
    with transaction.atomic():
        delete()
        connection.check_constraints()
        rows = {model: list(model.objects.order_by("pk").values()) for model in apps.get_models()}
        transaction.set_rollback(True)
    return rows


def test_it_leaves_what_djangos_cascade_leaves(world):  # noqa: F811
    make_clips(world.outsider.project, 2)
    everything = left_after(lambda: None)
    for rows in (Project.objects.filter(pk=world.project.pk), Study.objects.filter(state="open")):
        assert left_after(lambda: delete_rows(rows)) == left_after(rows.delete) != everything  # noqa: B023

    with pytest.raises(IntegrityError):  # codings and studies hold on to their clips
        left_after(lambda: delete_rows(Clip.objects.all()))
