"""The error for a file that is better left alone."""

from kintag.errors import KintagError


class UnwritableFileError(KintagError):
    """One file was left as it is. The message gives the cause, without the file's name."""
