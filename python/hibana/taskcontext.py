"""What a function can learn about the task that runs it."""

from hibana._worker import task


class TaskContext:
    def __init__(self, running: task.Task) -> None:
        self._task = running

    @classmethod
    def get(cls) -> TaskContext | None:
        """None on the driver."""
        return cls(task.current) if task.current else None

    def partitionId(self) -> int:
        return self._task.partition

    def numPartitions(self) -> int:
        return self._task.setting.partitions

    def stageId(self) -> int:
        """The same for all partitions of one chain of functions, and different for any other."""
        return self._task.setting.step

    def getLocalProperty(self, key: str) -> str | None:
        return self._task.setting.properties.get(key)

    def cpus(self) -> int:
        return 1

    def attemptNumber(self) -> int:
        raise NotImplementedError("Hibana does not support TaskContext.attemptNumber")

    def taskAttemptId(self) -> int:
        raise NotImplementedError("Hibana does not support TaskContext.taskAttemptId")
