from functools import reduce
from operator import or_
from typing import Any

from django.db import migrations
from django.db.models import Q

FAILURES = ("This job was lost ", "This needs more than the 3 GB ", "This took longer than the 120 s ")


def forget_failed_analyses(apps: Any, schema_editor: Any) -> None:
    """Release 0.1.0 kept a job's failure as the pattern's result. A worker analyses those that have no kind."""
    patterns, files = (apps.get_model("patterns", name).objects for name in ("SavedPattern", "PatternFile"))
    is_failure = reduce(or_, (Q(identity__summary__startswith=text) for text in FAILURES))
    failed = patterns.filter(is_failure, kind="undetermined")
    files.filter(pattern__in=failed).exclude(role="source").delete()  # drawn without knowing the period
    failed.update(kind="", identity={})


class Migration(migrations.Migration):
    dependencies = [("patterns", "0002_move_jobs")]

    operations = [migrations.RunPython(forget_failed_analyses)]
