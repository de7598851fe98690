"""Sets up a checkout and runs it: `python dev.py demo`, `python dev.py test`."""

# Any Python, even 2.7, must be able to parse this file and get as far as the message.
import sys

if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(
            "Folkmind needs Python 3.11 or newer, and this is Python "
            + sys.version.split()[0]
            + ". Get one from https://www.python.org/downloads/ and run this command with it."
        )

    from devtools.commands import main

    sys.exit(main(sys.argv[1:]))
