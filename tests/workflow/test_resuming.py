"""A large upload in a real browser, through a broken connection and a reload."""

import hashlib
import socket
from random import Random
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from corpus import uploads
from projects.accounts import create_api_token
from projects.limits import MB
from tests.serving import until

PIECE = 8 * MB


@pytest.mark.slow
def test_an_upload_goes_on_where_it_stopped(site, visit, admin, tmp_path):
    video = tmp_path / "large.mp4"
    video.write_bytes(Random(0).randbytes(4 * PIECE + 5))
    page, pieces = visit(f"{site.url}/p/pilot/imports/", admin), []

    def network(route):
        if route.request.method != "PUT":
            return route.continue_()
        pieces.append(int(parse_qs(urlsplit(route.request.url).query)["offset"][0]) // PIECE)
        if len(pieces) == 2:
            return route.abort("connectionreset")
        if len(pieces) == 4:  # it stays unanswered until the page is reloaded
            return page.evaluate("document.body.classList.add('stalled')")
        return route.continue_()

    page.route("**/files/**", network)
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_label("Choose files").set_input_files(video)
    page.wait_for_selector("body.stalled")
    upload = admin.project.uploads.get()
    send_half_a_piece(site, admin, upload, video)
    assert uploads.received_bytes(upload) == {"large.mp4": 2 * PIECE}

    page.reload()
    page.get_by_label("Choose files").set_input_files(video)
    expect(page).to_have_url(site.url + upload.get_absolute_url())

    assert pieces == [0, 1, 1, 2, 2, 3, 4]
    arrived = (uploads.complete_files(upload) / "large.mp4").read_bytes()
    assert hashlib.sha256(arrived).digest() == hashlib.sha256(video.read_bytes()).digest()


def send_half_a_piece(site, admin, upload, video):
    query = f"name=large.mp4&offset={2 * PIECE}&size={video.stat().st_size}"
    head = (
        f"PUT /api/projects/pilot/imports/{upload.pk}/files/?{query} HTTP/1.1\r\n"
        f"Host: localhost\r\nAuthorization: Bearer {create_api_token(admin.user, 'test')}\r\n"
        f"Content-Length: {PIECE}\r\n\r\n"
    )
    with socket.create_connection(("127.0.0.1", urlsplit(site.url).port)) as connection:
        connection.sendall(head.encode() + bytes(PIECE // 2))


def test_files_chosen_before_the_script_has_arrived_are_sent(site, visit, admin, tmp_path):
    (table := tmp_path / "clips.csv").write_text("clip,truth\na,truthful\n")
    page, held = visit(f"{site.url}/p/pilot/", admin), []
    page.route("**/upload.js", lambda route: held.append(route))
    page.goto(f"{site.url}/p/pilot/imports/", wait_until="commit")
    page.get_by_label("Choose files").set_input_files(table)
    until(lambda: page.evaluate("true") and held)[0].continue_()
    expect(page.get_by_text("Nothing is saved yet")).to_be_visible()
