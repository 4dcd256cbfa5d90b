from importlib import import_module

from django.apps import AppConfig


class RoomsConfig(AppConfig):
    name = "rooms"

    def ready(self) -> None:
        import_module("rooms.signals")
        work = import_module("rooms.work")
        import_module("jobs.registry").register(
            work.read_stamp, work.check_rule, work.open_board, work.write_file, work.find
        )
