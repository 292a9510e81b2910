"""Sending a rendition, with nothing in the headers that could identify its clip.

No date is ever sent, because files are made in the order of their names, lies first. That is
also why a bucket's signed address goes to the proxy or to us, and never to a browser.
"""

from typing import IO, TYPE_CHECKING
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import Request, urlopen

from django.conf import settings
from django.db.models.fields.files import FieldFile
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase

from corpus.models import Recording, Rendition

if TYPE_CHECKING:
    from werkzeug.datastructures import Range

CONTENT_TYPES = {
    Rendition.FULL: "video/mp4",
    Rendition.SILENT: "video/mp4",
    Rendition.AUDIO: "audio/mp4",
    Rendition.THUMBNAIL: "image/jpeg",
    Rendition.WAVEFORM: "application/octet-stream",
}
BUCKET_TIMEOUT = 30


def send_rendition(
    request: HttpRequest, recording: Recording | None, rendition: str
) -> HttpResponseBase:
    """The caller has checked access."""
    if recording is None or rendition not in Rendition.values:
        raise Http404
    return send_file(request, recording.file(rendition), CONTENT_TYPES[Rendition(rendition)])


def send_file(request: HttpRequest, file: FieldFile, content_type: str) -> HttpResponseBase:
    if not file:
        raise Http404
    if settings.PROXY_SENDS_MEDIA:
        response = _through_proxy(file)
    else:
        from werkzeug.http import parse_range_header  # a thirtieth of every start

        send = _from_bucket if settings.BUCKET else _from_disk
        response = send(file, parse_range_header(request.headers.get("Range")))
    response["Content-Type"] = content_type
    response["Accept-Ranges"] = "bytes"
    response["Cache-Control"] = "private, max-age=3600"
    return response


def _through_proxy(file: FieldFile) -> HttpResponseBase:
    """deploy/Caddyfile replaces this empty response with the file that it names."""
    if not settings.BUCKET:
        return HttpResponse(headers={"Demeanor-File": str(file.name)})
    signed = urlsplit(file.url)
    target = f"{signed.path}?{signed.query}"
    return HttpResponse(headers={"Demeanor-Host": signed.netloc, "Demeanor-Object": target})


def _from_bucket(file: FieldFile, ranges: Range | None) -> HttpResponseBase:
    headers = {"Range": ranges.to_header()} if ranges else {}
    try:
        stored = urlopen(Request(file.url, headers=headers), timeout=BUCKET_TIMEOUT)
    except HTTPError as error:
        if error.code != 416:
            raise
        return _unsatisfiable(file)
    response = FileResponse(iter(lambda: stored.read(2**16), b""), status=stored.status)
    response._resource_closers.append(stored.close)  # type: ignore[attr-defined]
    for name in ("Content-Length", "Content-Range"):
        if name in stored.headers:
            response[name] = stored.headers[name]
    return response


def _from_disk(file: FieldFile, ranges: Range | None) -> HttpResponseBase:
    size = file.size
    start, stop, status, headers = 0, size, 200, {}
    if ranges and len(ranges.ranges) == 1:
        if (span := ranges.range_for_length(size)) is None:
            return _unsatisfiable(file)
        (start, stop), status = span, 206
        headers["Content-Range"] = f"bytes {start}-{stop - 1}/{size}"
    part = _Slice(file.storage.open(str(file.name)), start, stop)
    response = FileResponse(part, status=status, headers=headers)
    response["Content-Length"] = stop - start
    return response


def _unsatisfiable(file: FieldFile) -> HttpResponse:
    return HttpResponse(status=416, headers={"Content-Range": f"bytes */{file.size}"})


class _Slice:
    """Part of a file, with no name. Being seekable lets the server send it without a thread."""

    def __init__(self, file: IO[bytes], start: int, stop: int) -> None:
        file.seek(start)
        self.file, self.stop = file, stop
        self.seek, self.tell, self.close = file.seek, file.tell, file.close

    def read(self, size: int = -1) -> bytes:
        left = max(self.stop - self.tell(), 0)
        return self.file.read(left if size < 0 else min(size, left))
