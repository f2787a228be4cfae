"""Files that `SparkContext.addFile` gave to the tasks."""

from pathlib import Path

from hibana._worker import task
lazy from hibana import context


class SparkFiles:
    @classmethod
    def get(cls, filename: str) -> str:
        """The absolute path of the copy, on the driver or in a task."""
        return str(Path(cls.getRootDirectory(), filename))

    @classmethod
    def getRootDirectory(cls) -> str:
        if task.current:
            return task.current.setting.files
        return str(context.active()._scratch.make("files"))
