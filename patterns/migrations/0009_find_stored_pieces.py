from typing import Any

from django.db import migrations


def outdate_analyses(apps: Any, schema_editor: Any) -> None:
    """Earlier releases kept no pieces, and nothing of streams, growth or rotors."""
    apps.get_model("patterns", "SavedPattern").objects.exclude(kind="").update(is_outdated=True)


class Migration(migrations.Migration):
    dependencies = [("patterns", "0008_pieces")]

    operations = [migrations.RunPython(outdate_analyses)]
