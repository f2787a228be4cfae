"""Saving a DataFrame as a folder, by the protocol of core's `save_parts`.

Each attempt of a task writes drafts under names of its own, in a folder that is never committed.
The driver moves those of the one attempt whose result it took, and then commits the whole folder.
"""

import re
import uuid
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from hibana._native import frames, storage
from hibana._paths import map_paths
from hibana.errors import AnalysisException, InputError, JobError
from hibana.sql._actions import as_named
from hibana.sql._compute.groups import reduce_groups
from hibana.sql._compute.rules import Rules
from hibana.sql._compute.text import to_text
from hibana.sql._files.formats import Format, Write
from hibana.sql._files.listing import NULL_FOLDER
from hibana.sql._plans.batches import BATCH_ROWS, Batches, at_least, with_index
from hibana.sql._plans.plan import Plan
from hibana.sql._scope import Attribute

_MOST_OPEN_FILES = 200


def save(
    plan: Plan,
    path: str,
    mode: str,
    kind: Format,
    columns: Sequence[Attribute],
    folders: Sequence[Attribute],
) -> None:
    if path and (old := storage.look(path)):
        if mode == "ignore":
            return
        if mode == "error":
            raise AnalysisException(
                f"{path}: already exists; choose another path, or mode('overwrite')"
            )
        if not old.folder:
            raise InputError(f"{path}: is a file, and a DataFrame is saved as a folder; remove it")
        if mode == "overwrite" and Path.cwd().is_relative_to(storage.canonical(path)):
            raise InputError(f"{path}: holds the working folder, so it is not overwritten")
    replaces = mode in ("overwrite", "append")
    with (
        closing(frames.AtomicFolder(path, replaces)) as output,
        closing(frames.AtomicFolder(path, replaces)) as drafts,
    ):
        task = _Task(drafts.staging, uuid.uuid4().hex, kind, columns, folders, plan.scope().rules)
        parts = with_index(plan.rdd(plan.keys), "write", task.write).collect()
        if not parts and not folders:  # One file keeps the header or the schema.
            parts = list(task.write(0, [], even_if_empty=True))
        try:
            if mode == "append" and storage.look(path):
                _move(parts, storage.settled_folder(path))
                return
            _move(parts, output.staging)
        except InputError as error:  # The folder was writable when the job began.
            raise JobError(str(error)) from None
        output.commit()


def _move(parts: Sequence[tuple[str, str]], folder: str) -> None:
    """Moves all the drafts or, if one fails, none."""
    drafts = {storage.join(folder, name): draft for draft, name in parts}
    try:
        map_paths(storage.make_folder, list(set(map(storage.parent, drafts))))
        map_paths(lambda part: storage.place_draft(drafts[part], part), list(drafts))
        storage.write_text(storage.join(folder, "_SUCCESS"), "")
    except BaseException:
        map_paths(storage.try_to_remove, list(drafts))  # Their names are this job's alone.
        raise


def _escaped(text: str) -> str:
    return re.sub(r"""[\x00-\x1f"#%'*/:=?\\\x7f{\[\]^]""", lambda at: f"%{ord(at[0]):02X}", text)


@dataclass(frozen=True)
class _Task:
    drafts: str
    job: str
    kind: Format
    columns: Sequence[Attribute]
    folders: Sequence[Attribute]
    rules: Rules

    def write(
        self, partition: int, rows: Batches, even_if_empty: bool = False
    ) -> list[tuple[str, str]]:
        """Each draft, and its name in the output."""
        parts: list[tuple[str, str]] = []
        files: dict[str, Write] = {}
        with ExitStack() as stack:

            def file_in(folder: str) -> Write:
                if folder not in files:
                    if len(files) == _MOST_OPEN_FILES:
                        stack.close()
                        files.clear()
                    name = f"{folder}part-{partition:05}-{self.job}-{len(parts)}{self.kind.suffix}"
                    parts.append((f"{self.drafts}/{uuid.uuid4().hex}", name))
                    files[folder] = stack.enter_context(self.kind.open(parts[-1][0]))
                return files[folder]

            if even_if_empty:
                file_in("")
            for batch in at_least(4 * BATCH_ROWS, rows):
                for folder, part in self._by_folder(batch):
                    file_in(folder)(as_named(self.columns, part))
        return parts

    def _by_folder(self, batch: pa.RecordBatch) -> Iterator[tuple[str, pa.RecordBatch]]:
        if not self.folders:
            yield "", batch
            return
        keys = [batch.column(attribute.key) for attribute in self.folders]
        *keys, groups = reduce_groups(keys, [(pa.arange(0, len(batch)), "list")])
        texts = (to_text(key, self.rules).to_pylist() for key in keys)
        for rows, *values in zip(groups, *texts, strict=True):
            pairs = zip(self.folders, values, strict=True)
            folder = "".join(f"{_escaped(a.name)}={_escaped(x or NULL_FOLDER)}/" for a, x in pairs)
            yield folder, batch.take(rows.values)
