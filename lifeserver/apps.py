from importlib import import_module

from django.apps import AppConfig


class LifeserverConfig(AppConfig):
    name = "lifeserver"

    def ready(self) -> None:
        import_module("lifeserver.broker")  # binds the apps' shared tasks to this deployment's queues
        import_module("lifeserver.accounts.sockets")  # listens for tokens and sessions that end
