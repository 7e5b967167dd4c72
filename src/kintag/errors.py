"""The errors that Kintag raises for its users to read."""


class KintagError(Exception):
    """A failure whose message names the cause and, where there is one, the remedy."""


class UnreadableFileError(KintagError):
    """One photo or sidecar cannot be used. The message gives the cause, without the file's name."""


def cause_of(error: OSError) -> str:
    """The system's reason, without the file's name."""
    return (error.strerror or str(error)).lower()
