from typing import ClassVar

from django.contrib.auth import models as auth
from django.db import models
from django.db.models.functions import Lower
from django.urls import reverse

from projects.languages import LANGUAGES


class UserManager(auth.UserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> User:
        return self.get(username__iexact=username)


class User(auth.AbstractUser):
    """A superuser is a site admin, who may create projects and reset anyone's password."""

    objects: ClassVar[UserManager] = UserManager()

    class Meta:
        constraints = [models.UniqueConstraint(Lower("username"), name="one_user_per_name")]


class Project(models.Model):
    slug = models.SlugField(unique=True)
    name = models.CharField(max_length=200)
    simulated = models.BooleanField(default=False)
    credit = models.TextField(blank=True, help_text="Who made the data, for reports to cite.")
    language = models.CharField(max_length=10, blank=True, help_text="Spoken in the clips.")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("project", args=[self.slug])

    def hold(self) -> None:
        """Make others who hold the project wait until this transaction ends."""
        Project.objects.select_for_update(no_key=True).filter(pk=self.pk).values("pk").first()

    @property
    def language_name(self) -> str:
        return LANGUAGES.get(self.language, self.language)


class Role(models.TextChoices):
    """In rising order: each role may do all that those before it may."""

    ANNOTATOR = "annotator"
    COORDINATOR = "coordinator"
    ADMIN = "admin"


class MembershipQuerySet(models.QuerySet["Membership"]):
    def active(self) -> MembershipQuerySet:
        return self.filter(active=True)


class Membership(models.Model):
    """A leaver's row stays, inactive, so that their work keeps its author."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.PROTECT, related_name="memberships")
    role = models.CharField(max_length=20, choices=Role)
    active = models.BooleanField(default=True)
    held_sighted_role = models.BooleanField(default=False)

    objects = MembershipQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint("project", "user", name="one_membership")]

    def __str__(self) -> str:
        return self.user.username

    def has_role(self, role: Role) -> bool:
        return Role.values.index(self.role) >= Role.values.index(role)

    @property
    def is_coordinator(self) -> bool:
        return self.has_role(Role.COORDINATOR)

    @property
    def is_admin(self) -> bool:
        return self.has_role(Role.ADMIN)

    @property
    def could_see_truth(self) -> bool:
        """A demotion does not make anyone forget."""
        return self.is_coordinator or self.held_sighted_role


class Invitation(models.Model):
    """A single-use link. The one with no project creates the site's first admin."""

    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="invitations")
    role = models.CharField(max_length=20, choices=Role)
    note = models.CharField(max_length=200, blank=True)
    email = models.EmailField(blank=True)
    token_hash = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()


class ApiToken(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=200)
    token_hash = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)


class AuditEvent(models.Model):
    """With no actor, the command line did it. With no project, the project is gone."""

    project = models.ForeignKey(Project, models.SET_NULL, null=True, related_name="events")
    actor = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    text = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)
