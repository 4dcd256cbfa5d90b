import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("collections", "0001_initial"),
        ("patterns", "0010_approval"),
    ]

    operations = [
        migrations.AddField(
            model_name="report",
            name="collection",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="reports",
                to="collections.collection",
            ),
        ),
        migrations.AlterField(
            model_name="report",
            name="pattern",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="reports",
                to="patterns.savedpattern",
            ),
        ),
    ]
