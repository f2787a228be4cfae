"""Files that `SparkContext.addFile` gave to the tasks."""

from pathlib import Path

from hibana._worker import task
lazy from hibana import context


class SparkFiles:
    @classmethod
    def get(cls, filename: str) -> str:
        """The absolute path of the copy, on the driver or in a task."""
        path = Path(cls.getRootDirectory(), filename)
        if task.current and not path.exists():  # It may have been added since the step was made.
            task.current.added_files(afresh=True)
        return str(path)

    @classmethod
    def getRootDirectory(cls) -> str:
        if task.current:
            return task.current.added_files()
        return str(context.active()._scratch.make("files"))
