import json
from typing import Any

from django.db import migrations


def move_jobs(apps: Any, schema_editor: Any) -> None:
    """One by one, since each may hold a large file."""
    old, new = (apps.get_model(app, "Job").objects for app in ("patterns", "jobs"))
    for pk in list(old.values_list("pk", flat=True)):
        row = old.values().get(pk=pk)
        pattern_id, work = row.pop("pattern_id"), row.pop("work")
        if (result := row.pop("result")) is not None:
            row.update(output=json.dumps(result).encode(), output_is_json=True)
        if pattern_id:
            row.update(source=b"")
        new.create(**row, work=f"patterns.{work}", subject=f"pattern:{pattern_id}" if pattern_id else "")


class Migration(migrations.Migration):
    dependencies = [("patterns", "0001_initial"), ("jobs", "0001_initial")]

    operations = [migrations.RunPython(move_jobs), migrations.DeleteModel(name="Job")]
