"""`python -m kintag` is the `kintag` command."""

from kintag.cli.app import main

main()
