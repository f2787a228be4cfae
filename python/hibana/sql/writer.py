"""`DataFrame.write`."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, Self

import pyarrow as pa

from hibana._native import storage
from hibana._paths import PathLike, path_text
from hibana.errors import AnalysisException
from hibana.sql._compute import kinds
from hibana.sql._files.formats import FORMATS
from hibana.sql._files.options import Options, TakesOptions
from hibana.sql._files.saving import save
from hibana.sql._plans.plan import Plan
from hibana.sql._scope import quoted
from hibana.sql._unsupported import unsupported
from hibana.sql.column import listed
lazy from hibana.sql._files.appending import check_append


class DataFrameWriter(TakesOptions):
    def __init__(self, plan: Plan) -> None:
        super().__init__()
        self._plan, self._mode = plan, "error"
        self._folders: list[str] = []

    def mode(self, saveMode: str | None) -> Self:
        mode = (saveMode or self._mode).lower()
        self._mode = "error" if mode in ("errorifexists", "default") else mode
        if self._mode not in ("error", "overwrite", "append", "ignore"):
            raise AnalysisException(
                f"the mode {saveMode!r} is none of error, overwrite, append and ignore"
            )
        return self

    def partitionBy(self, *cols: str | Sequence[str]) -> Self:
        self._folders = listed(cols)
        return self

    def save(
        self,
        path: PathLike | None = None,
        format: str | None = None,
        mode: str | None = None,
        partitionBy: str | Sequence[str] | None = None,
        **options: Any,
    ) -> None:
        self.mode(mode).format(format or self._format).partitionBy(partitionBy or self._folders)
        if self._format not in FORMATS:
            raise unsupported(f"the format {self._format!r}", f"use one of {', '.join(FORMATS)}")
        chosen = Options(f"write.{self._format}", self.options(path=path, **options)._options)
        scope = self._plan.scope()
        for name, count in Counter(a.name.lower() for a in scope.attributes).items():
            if count > 1:
                raise AnalysisException(f"two columns are named {name!r}; rename or drop one")
        folders = [scope.find(quoted(name))[0] for name in self._folders]
        columns = [attribute for attribute in scope.attributes if attribute not in folders]
        if not columns or any(kinds.is_nested(attribute.type) for attribute in folders):
            raise AnalysisException("the files need a column, and partitionBy takes no nested one")
        kind = FORMATS[self._format](
            pa.schema([(a.name, a.type) for a in columns]), chosen, scope.rules
        )
        target = path_text(chosen.text("path") or "")
        chosen.finish()
        if self._mode == "append" and target and storage.is_folder(target):
            check_append(target, self._format, chosen, columns, folders)
        save(self._plan, target, self._mode, kind, columns, folders)

    def csv(self, path: PathLike, mode: str | None = None, **options: Any) -> None:
        self.save(path, "csv", mode, **options)

    def json(self, path: PathLike, mode: str | None = None, **options: Any) -> None:
        self.save(path, "json", mode, **options)

    def parquet(
        self,
        path: PathLike,
        mode: str | None = None,
        partitionBy: str | Sequence[str] | None = None,
        **options: Any,
    ) -> None:
        self.save(path, "parquet", mode, partitionBy, **options)

    def text(self, path: PathLike, **options: Any) -> None:
        self.save(path, "text", **options)
