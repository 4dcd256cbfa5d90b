"""What a load balancer or an orchestrator asks."""

from django.http import HttpRequest, JsonResponse


async def alive(request: HttpRequest) -> JsonResponse:
    return JsonResponse({"status": "ok"})
