"""The interface through which a sync reports its progress."""


class Progress:
    """A progress report that shows nothing. The terminal and the log have subclasses."""

    def stage(self, description: str, unit: str = "") -> None:
        """Say what the sync does now, such as "Cloning app", and what its tasks will count."""

    def begin(self, task: str, total: int) -> None:
        """Start a task of `total` steps, which ends the task before it."""

    def advance(self, steps: int) -> None:
        """Record that more steps of the task are done."""

    def note(self, sentence: str) -> None:
        """Show a sentence on a line of its own."""
