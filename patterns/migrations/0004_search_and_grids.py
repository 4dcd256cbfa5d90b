from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("patterns", "0003_forget_failed_analyses"),
    ]

    operations = [
        migrations.AddField(
            model_name="savedpattern",
            name="identity_on_grid",
            field=models.JSONField(blank=True, default=dict),
        ),
        migrations.AddField(
            model_name="savedpattern",
            name="is_outdated",
            field=models.BooleanField(default=False),
        ),
        migrations.AddIndex(
            model_name="savedpattern",
            index=models.Index(fields=["speed", "id"], name="patterns_sa_speed_81dbdd_idx"),
        ),
        migrations.AddIndex(
            model_name="savedpattern",
            index=models.Index(condition=models.Q(("is_outdated", True)), fields=["id"], name="outdated"),
        ),
    ]
