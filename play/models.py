"""Django looks for the app's models here. Each kind of play keeps its own."""

from play.challenges.models import Attempt, Challenge

__all__ = ["Attempt", "Challenge"]
