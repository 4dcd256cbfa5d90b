from importlib import import_module

from django.apps import AppConfig


class SearchesConfig(AppConfig):
    name = "patterns.searches"
    verbose_name = "Soup searches"

    def ready(self) -> None:
        import_module("patterns.searches.shards").register_work()
