from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("rooms", "0002_one_role")]

    operations = [
        migrations.AddField(
            model_name="room",
            name="attempts",
            field=models.JSONField(
                blank=True, default=list, help_text="The commands under way: see hosting/crashes.py."
            ),
        ),
    ]
