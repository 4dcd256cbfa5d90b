import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("patterns", "0007_other_rules"),
    ]

    operations = [
        migrations.CreateModel(
            name="Piece",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.BigIntegerField()),
                ("places", models.BinaryField()),
            ],
        ),
        migrations.AddField(
            model_name="savedpattern",
            name="other_period",
            field=models.BigIntegerField(blank=True, null=True),
        ),
        migrations.AddIndex(
            model_name="savedpattern",
            index=models.Index(
                condition=models.Q(("other_period__isnull", False)), fields=["other_period"], name="other_period"
            ),
        ),
        migrations.AddField(
            model_name="piece",
            name="pattern",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="pieces",
                to="patterns.savedpattern",
            ),
        ),
        migrations.AddIndex(
            model_name="piece",
            index=models.Index(fields=["key", "pattern"], name="piece_by_key"),
        ),
        migrations.AddIndex(
            model_name="piece",
            index=models.Index(fields=["pattern", "key"], name="piece_of"),
        ),
    ]
