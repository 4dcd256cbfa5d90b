from importlib import import_module

from django.apps import AppConfig


class PlayConfig(AppConfig):
    name = "play"

    def ready(self) -> None:
        import_module("play.challenges.attempts").register()
        import_module("play.matches.services").register()
