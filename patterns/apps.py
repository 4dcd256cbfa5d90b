from importlib import import_module

from django.apps import AppConfig


class PatternsConfig(AppConfig):
    name = "patterns"

    def ready(self) -> None:
        import_module("patterns.processing").register_work()
