"""The exceptions that front ends show to the user instead of a traceback."""


class GputuiError(Exception):
    """A failure whose message names the cause and, where there is one, the way out."""

    @property
    def transient(self) -> bool:
        """Whether trying again may mend it."""
        return False


class Blocked(GputuiError):
    """A repair may not start. Nothing was changed."""


READ_ONLY = "gputui is read-only here, by --read-only, by read_only_contexts in its config, or for an unknown context"
