from typing import Any

from django.db import migrations
from django.db.models import Q

from common import text


def index_names(apps: Any, schema_editor: Any) -> None:
    patterns, term = apps.get_model("patterns", "SavedPattern").objects, apps.get_model("patterns", "Term")
    names = patterns.values_list("pk", "name")
    terms = (term(pattern_id=pk, text="=" + "".join(text.words(name))[:40]) for pk, name in names)
    term.objects.bulk_create(terms, batch_size=2000)


def outdate_analyses(apps: Any, schema_editor: Any) -> None:
    """Release 0.1.0 kept no mechanisms, no methuselah's first generations, and nothing of what happens on a grid."""
    never_repeats = Q(kind__in=("gun", "puffer", "undetermined")) | Q(identity__generation__gte=100)
    patterns = apps.get_model("patterns", "SavedPattern").objects.exclude(kind="")
    patterns.filter(never_repeats | Q(grid__has_key="width")).update(is_outdated=True)


class Migration(migrations.Migration):
    dependencies = [("patterns", "0004_search_and_grids")]

    operations = [migrations.RunPython(index_names), migrations.RunPython(outdate_analyses)]
