from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("patterns", "0006_rule_keys"),
    ]

    operations = [
        migrations.AlterField(
            model_name="savedpattern",
            name="category",
            field=models.CharField(
                blank=True,
                choices=[
                    ("Guns", "Guns"),
                    ("Oscillators", "Oscillators"),
                    ("Spaceships", "Spaceships"),
                    ("Still lifes", "Still lifes"),
                    ("Methuselahs", "Methuselahs"),
                    ("Puffers", "Puffers"),
                    ("Other rules", "Other rules"),
                ],
                max_length=16,
            ),
        ),
    ]
