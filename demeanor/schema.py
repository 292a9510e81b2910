from typing import Any, ClassVar

from django.http import HttpResponse
from django.utils.encoding import force_bytes
from drf_spectacular.utils import extend_schema
from drf_spectacular.views import SpectacularJSONAPIView
from rest_framework.request import Request


class Schema(SpectacularJSONAPIView):
    """Made once for each process, since only new code can change it."""

    made: ClassVar[bytes] = b""

    @extend_schema(exclude=True)
    def get(self, request: Request, *args: Any, **kwargs: Any) -> HttpResponse:
        if not Schema.made:
            described = super().get(request, *args, **kwargs).data
            Schema.made = force_bytes(request.accepted_renderer.render(described))
        return HttpResponse(Schema.made, content_type=request.accepted_renderer.media_type)
