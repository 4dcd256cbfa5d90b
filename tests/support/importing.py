from io import StringIO

from django.core.management import call_command

from common.archives import write_zip


def run(*arguments, stderr=None):
    """The lines that `import_patterns` prints."""
    call_command("import_patterns", *arguments, stdout=(printed := StringIO()), stderr=stderr or StringIO())
    return printed.getvalue().splitlines()


def zip_of(files):
    with write_zip(files.items()) as file:
        return file.read()
