from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from projects import accounts, invitations, mail
from projects.access import signed_in
from projects.forms import AccountForm, ForgottenForm, TokenForm
from projects.pages import bound, refusals_on
from projects.sessions import BACKEND


@login_not_required
def invitation(request: HttpRequest, token: str) -> HttpResponse:
    invitation = invitations.open_invitation(token)
    destination = invitation.project or "home"
    if request.method == "POST" and request.user.is_authenticated:
        invitations.accept(invitation, signed_in(request))
        return redirect(destination)
    form = bound(request, AccountForm)
    if form.is_valid():
        with refusals_on(form):
            user = form.save(commit=False)
            invitations.accept(invitation, user)
            login(request, user, backend=BACKEND)
            return redirect(destination)
    return render(request, "projects/invitation.html", {"invitation": invitation, "form": form})


@login_not_required
def forgotten(request: HttpRequest) -> HttpResponse:
    form = bound(request, ForgottenForm) if settings.SENDS_MAIL else None
    if form and form.is_valid():
        with refusals_on(form):
            mail.send_reset_links(form.cleaned_data["email"])
            messages.success(request, "If an account has that address, a link is on its way.")
            return redirect("login")
    return render(request, "projects/forgotten.html", {"form": form})


def account(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    form, token = bound(request, TokenForm), None
    if form.is_valid():
        form, token = TokenForm(), accounts.create_api_token(user, **form.cleaned_data)
    context = {"form": form, "new_token": token, "tokens": user.api_tokens.order_by("pk")}
    return render(request, "projects/account.html", context)


@require_POST
def revoke_token(request: HttpRequest, token_id: int) -> HttpResponse:
    get_object_or_404(signed_in(request).api_tokens, pk=token_id).delete()
    messages.success(request, "The token no longer works.")
    return redirect("account")
