from concurrent.futures import ThreadPoolExecutor
from uuid import UUID

import pytest
from django.db import connection
from django.utils import timezone

from corpus.models import Clip, Upload
from projects.prepared import prepared, update_row
from tests.factories import make_clips, make_project

pytestmark = pytest.mark.django_db


def lies(project: int, after: str):
    found = Clip.objects.filter(name__gt=after, truth="deceptive", project=project)
    return found.select_related("speaker").order_by("name")


def test_each_call_gives_what_the_queryset_would(django_assert_num_queries):
    projects, quick = [make_project("one"), make_project("two")], prepared(lies)
    for project in projects:
        make_clips(project, 6)
    for project, after, count in (0, "", 3), (1, "secret_lie_000", 2), (0, "z' OR '%s", 0):
        expected = [(c, c.speaker, c.updated_at) for c in lies(projects[project].pk, after)]
        with django_assert_num_queries(1):
            found = quick(after=after, project=projects[project].pk)
            assert [(c, c.speaker, c.updated_at) for c in found] == expected
        assert len(found) == count


def test_it_sees_later_writes_and_takes_a_uuid():
    @prepared
    def upload(id_: UUID):
        return Upload.objects.filter(pk=id_).values_list("pk", flat=True)

    assert upload(UUID(int=1)) == []
    make_project().uploads.create(pk=UUID(int=1))
    assert upload(UUID(int=1)) == [UUID(int=1)]


@pytest.mark.django_db(transaction=True)
def test_threads_never_get_each_others_rows():
    projects, quick = [make_project(f"p{n}") for n in range(4)], prepared(lies)
    for project in projects:
        make_clips(project, 2)

    def owners(project):
        try:
            return {clip.project_id for _ in range(100) for clip in quick(project.pk, "")}
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(owners, projects)) == [{project.pk} for project in projects]


def test_a_row_is_updated_as_a_save_would_and_no_other_is():
    changed, other = make_clips(make_project(), 2)
    values = {"attributes": {"a": "é'"}, "speaker_id": None, "started_at": timezone.now()}
    update_row(changed, **values)
    assert {name: getattr(changed, name) for name in values} == values
    assert list(Clip.objects.filter(speaker=None).values(*values)) == [values]
    assert Clip.objects.get(pk=other.pk).attributes == other.attributes
