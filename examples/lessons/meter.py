"""The lessons' instrument. It hears the events that the live page shows, and prints a table."""

from collections import Counter
from time import perf_counter

from hibana import SparkContext
from hibana.events import Event, JobStarted, LoopStep, StageStarted, TaskEnded


class Meter:
    """docs/lessons/README.md says what each column counts."""

    def __init__(self, sc: SparkContext, columns: list[str], result: str = "result") -> None:
        self._columns = columns
        self._counts = Counter[str]()
        self._most_fetched = 0
        sc.subscribe(self._hear)
        _print("", columns, result, "time")
        self._began = perf_counter()

    def report(self, label: str, result: object) -> None:
        """Prints a row for all that has happened since the last one."""
        milliseconds = 1000 * (perf_counter() - self._began)
        self._counts["busiest"] = 100 * self._most_fetched // max(self._counts["fetched"], 1)
        cells = [
            f"{self._counts[name]}{'%' if name == 'busiest' else ''}" for name in self._columns
        ]
        _print(label, cells, str(result), f"{milliseconds:.1f} ms")
        self._counts.clear()
        self._most_fetched = 0
        self._began = perf_counter()

    def add(self, column: str, amount: int) -> None:
        self._counts[column] += amount

    def _hear(self, event: Event) -> None:
        match event:
            case JobStarted():
                self.add("jobs", 1)
            case StageStarted():
                self.add("stages", 1)
            case TaskEnded(bytes=moved, stored=stored):
                self.add("tasks", 1)
                self.add("read", moved.input)
                self.add("shuffled", moved.shuffle_written)
                self.add("fetched", moved.shuffle_read)
                self._most_fetched = max(self._most_fetched, moved.shuffle_read)
                self.add("stored", len(stored))
                self.add("again", sum(partition.again for partition in stored))
            case LoopStep(values={"messages": messages}):
                self.add("rounds", 1)
                self.add("messages", int(messages))


def _print(label: str, cells: list[str], result: str, time: str) -> None:
    print(f"{label:<26}{''.join(f'{cell:>9}' for cell in cells)}{result:>16}{time:>11}", flush=True)
