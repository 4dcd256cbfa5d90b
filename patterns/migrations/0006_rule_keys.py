from typing import Any

from django.db import migrations, models


def copy_rules(apps: Any, schema_editor: Any) -> None:
    """Release 0.1.0 had no tables and no long spellings, so each rule is its own key."""
    apps.get_model("patterns", "SavedPattern").objects.exclude(rule="B3/S23").update(rule_key=models.F("rule"))


class Migration(migrations.Migration):
    dependencies = [
        ("patterns", "0005_index_what_is_stored"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="savedpattern",
            name="patterns_sa_rule_ce1271_idx",
        ),
        migrations.RemoveIndex(
            model_name="savedpattern",
            name="patterns_sa_rule_f5d6fc_idx",
        ),
        migrations.RemoveIndex(
            model_name="savedpattern",
            name="patterns_sa_rule_f33320_idx",
        ),
        migrations.RemoveIndex(
            model_name="savedpattern",
            name="patterns_sa_rule_cd961d_idx",
        ),
        migrations.AddField(
            model_name="savedpattern",
            name="rule_key",
            field=models.CharField(default="B3/S23", max_length=200),
            preserve_default=False,
        ),
        migrations.AlterField(
            model_name="savedpattern",
            name="rule",
            field=models.TextField(),
        ),
        migrations.AddIndex(
            model_name="savedpattern",
            index=models.Index(fields=["rule_key", "like_count", "id"], name="patterns_sa_rule_ke_9c73c5_idx"),
        ),
        migrations.AddIndex(
            model_name="savedpattern",
            index=models.Index(fields=["rule_key", "name", "id"], name="patterns_sa_rule_ke_16b634_idx"),
        ),
        migrations.AddIndex(
            model_name="savedpattern",
            index=models.Index(fields=["rule_key", "population", "id"], name="patterns_sa_rule_ke_2e0ea0_idx"),
        ),
        migrations.AddIndex(
            model_name="savedpattern",
            index=models.Index(fields=["rule_key", "id"], name="patterns_sa_rule_ke_bbb78c_idx"),
        ),
        migrations.RunPython(copy_rules),
    ]
