"""What runs in a job process. Nothing here uses Django's settings or its database."""
