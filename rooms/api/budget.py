"""How much of a room's budget someone has left."""

import time
from typing import Any

import msgspec
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from rooms import limits, refereeing
from rooms.api.base import OneRoomView
from rooms.machine.budget import Budget


class BudgetSerializer(serializers.Serializer[Any]):
    cells = serializers.IntegerField(min_value=1, max_value=limits.MAX_BUDGET_CELLS, help_text="For each person.")
    seconds = serializers.IntegerField(
        min_value=1, max_value=limits.MAX_BUDGET_SECONDS, help_text="That it takes to refill from nothing."
    )


class BudgetLeftSerializer(serializers.Serializer[Any]):
    budget = BudgetSerializer(allow_null=True)
    budget_left = serializers.IntegerField(allow_null=True, help_text="The cells that you have now.")


class BudgetView(OneRoomView):
    @extend_schema(responses=BudgetLeftSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """Get the room's budget, and what you have left of it. The `configure` command sets it."""
        if not (found := refereeing.report(self.room.pk).get("budget")):
            return Response({"budget": None, "budget_left": None})
        budget = msgspec.convert(found, Budget, str_keys=True)
        left = budget.left(request.user.pk or 0, time.time())
        return Response(BudgetLeftSerializer({"budget": budget, "budget_left": left}).data)
