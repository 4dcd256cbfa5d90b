from importlib import import_module

from django.apps import AppConfig


class CollectionsConfig(AppConfig):
    name = "patterns.collections"

    def ready(self) -> None:
        import_module("patterns.collections.downloads").register_work()
