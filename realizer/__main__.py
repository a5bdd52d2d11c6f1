"""`python -m realizer`."""

from realizer.cli.main import app

app(prog_name="realizer")
