"""Whole programs, as PySpark's users write them."""

import json
import re
import subprocess
import sys
from collections import Counter

import hibana
import pytest


def test_pi_is_estimated_from_a_range(script, master):
    done = script(
        """
        import sys
        from operator import add
        from random import random
        from hibana import SparkContext

        def sample(_):
            return random() ** 2 + random() ** 2 < 1

        sc = SparkContext(sys.argv[1], "Pi")
        print(4 * sc.parallelize(range(10**6)).map(sample).reduce(add) / 10**6)
        """,
        master,
    )
    assert float(done.stdout) == pytest.approx(3.1416, abs=0.02)


def test_a_map_imports_numpy(sc):
    def mod(x):
        import numpy as np

        return x, np.mod(x, 2)

    assert sc.parallelize(range(1000)).map(mod).take(3) == [(0, 0), (1, 1), (2, 0)]


def test_words_are_counted_sorted_and_saved(sc, write, tmp_path):
    words = [f"w{i * i % 97}é" for i in range(30_000)]
    path = write("in.txt", "\r\n".join(" ".join(words[i : i + 6]) for i in range(0, 30_000, 6)))
    counts = sc.textFile(path, 3).flatMap(str.split).map(lambda word: (word, 1))
    ranked = counts.reduceByKey(lambda a, b: a + b).sortBy(lambda pair: (-pair[1], pair[0]))
    ranked.saveAsTextFile(tmp_path / "out")
    files = sorted((tmp_path / "out").iterdir())
    assert [file.name for file in files] == ["_SUCCESS", "part-00000", "part-00001", "part-00002"]
    expected = sorted(Counter(words).items(), key=lambda pair: (-pair[1], pair[0]))
    assert "".join(file.read_text() for file in files) == "".join(f"{p}\n" for p in expected)


def test_a_script_s_classes_and_neighbours_reach_the_workers(script, write, master):
    write("neighbour.py", "def double(x): return 2 * x")
    done = script(
        """
        import dataclasses, sys
        import neighbour
        from hibana import SparkContext

        @dataclasses.dataclass(frozen=True)
        class Point:
            name: str
            x: int

        def load(rows):
            global offset
            offset = 100
            return rows

        with SparkContext(sys.argv[1]) as sc:
            points = sc.range(6).map(lambda i: Point("p", neighbour.double(i % 2))).distinct()
            print(sorted(points.collect(), key=repr) == [Point("p", 0), Point("p", 2)])
            print(sc.range(2).mapPartitions(load).map(lambda x: x + offset).collect())
            sc.range(1).foreach(lambda x: print("from a worker"))
        """,
        master,
    )
    assert sorted(done.stdout.splitlines()) == ["True", "[100, 101]", "from a worker"]
    assert done.stderr == ""


@pytest.mark.usefixtures("python_path")
@pytest.mark.parametrize("typed", [False, True])
def test_a_program_need_not_be_a_file(master, typed):
    line = f"import hibana; print(hibana.SparkContext({master!r}).range(4).map(lambda x: -x).sum())"
    command = [sys.executable, *(["-i"] if typed else ["-c", line])]
    done = subprocess.run(command, input=line + "\n", capture_output=True, text=True, timeout=120)
    assert done.stdout == "-6\n"


def test_rdds_need_neither_numpy_nor_arrow(script):
    done = script(
        """
        import json, sys
        from hibana import SparkContext
        SparkContext("local").range(3).count()
        print(json.dumps(list(sys.modules)))
        """
    )
    assert not {"numpy", "pandas", "pyarrow"} & set(json.loads(done.stdout))


def test_spark_s_settings_map_and_the_rest_get_one_notice(script):
    done = script(
        """
        from hibana import JobError, SparkConf, SparkContext
        import os

        conf = SparkConf().setMaster("local[2]").setAppName("x").setExecutorEnv("COLOUR", "red")
        conf.setAll([("spark.default.parallelism", 5), ("spark.driver.maxResultSize", "1MB")])
        conf.setAll([("spark.ui.view.acls", 1), ("spark.serializer", "Kryo")])
        sc = SparkContext(conf=conf)
        print(sc.range(9).map(lambda x: os.environ["COLOUR"]).glom().map(set).collect())
        try:
            sc.range(10**6).collect()
        except JobError as error:
            print(error)
        """
    )
    assert done.stdout.startswith(f"{[{'red'}] * 5}\nthe result is larger than the 1 MB")
    assert done.stderr == (
        "these settings mean nothing to Hibana and are ignored: "
        "spark.serializer, spark.ui.view.acls\n"
    )


def test_added_files_reach_tasks_as_they_were(script, write, master):
    write("elsewhere/table.txt", "first")
    write("elsewhere/extra.py", "VALUE = 1")
    write("more/zipped.py", "VALUE = 2")
    done = script(
        """
        import pathlib, shutil, sys
        from hibana import SparkContext, SparkFiles

        def look(_):
            import extra, zipped
            return extra.VALUE, zipped.VALUE, pathlib.Path(SparkFiles.get("table.txt")).read_text()

        sc = SparkContext(sys.argv[1], pyFiles=["elsewhere/extra.py"])
        sc.range(2).count()
        sc.addPyFile(shutil.make_archive("deps", "zip", "more"))
        sc.addFile("elsewhere/table.txt")
        shutil.rmtree("elsewhere")
        print({look(0), *sc.range(2).map(look).collect()})
        """,
        master,
    )
    assert done.stdout == "{(1, 2, 'first')}\n"


def test_elements_do_not_put_back_an_earlier_state_of_their_class(script, master):
    done = script(
        """
        import sys
        from hibana import SparkContext

        class Point:
            offset = 0
            def value(self):
                return scale + self.offset

        scale = 1
        sc = SparkContext(sys.argv[1])
        points = sc.range(2).map(lambda _: Point()).cache()
        points.count()
        Point.offset = 100
        [point, _] = points.collect()
        scale = 2
        print(point.value(), points.map(lambda point: Point.value(point)).collect())
        """,
        master,
    )
    assert done.stdout == "102 [102, 102]\n"


def test_a_script_may_be_annotated_with_its_own_aliases_and_with_absent_names(script):
    done = script(
        """
        from dataclasses import dataclass
        from typing import TYPE_CHECKING
        from hibana import SparkContext
        if TYPE_CHECKING:
            from decimal import Decimal

        type Pair[T] = tuple[T, T]
        type Tree = int | list[Tree]

        @dataclass
        class Box:
            tree: Tree

        def pack[T](pair: Pair[T]) -> Box:
            return Box(list(pair))

        def unpack(box: Box) -> Decimal:
            return sum(box.tree), Pair.__name__

        boxes = SparkContext("local[1]").parallelize([(1, 2)]).map(pack).cache()
        print(boxes.collect(), boxes.map(unpack).collect())
        """
    )
    assert done.stdout == "[Box(tree=[1, 2])] [(3, 'Pair')]\n"


def test_aliases_bounds_and_fields_may_name_what_is_absent_or_themselves(script):
    done = script(
        """
        from collections.abc import Callable
        from dataclasses import dataclass, fields
        from typing import TYPE_CHECKING, NamedTuple, TypedDict
        from hibana import SparkContext
        if TYPE_CHECKING:
            from decimal import Decimal

        type Money = Decimal | int
        type Tree = int | list[Tree]
        type Nest[T: int] = T | list[Nest[T]]

        @dataclass
        class Box[T: Decimal]:
            v: Decimal
            more: list[Decimal] | None = None

        class Pair(NamedTuple):
            v: Decimal

        class Row(TypedDict):
            v: Decimal

        def pay(x: Money): return x
        def bound[T: Decimal](x: T): return x
        def either[T: (Decimal, int), U: list[U], *V, **P](x: T, *y: tuple[U, *V, Callable[P, T]]):
            return x
        def boxed(x): return Box(Pair(Row(v=x)["v"]).v).v

        def look(_):
            [own] = Nest.__type_params__
            return [
                Money.__value__,
                Tree.__value__ == int | list[Tree],
                Nest.__value__ == own | list[Nest[own]] and own.__bound__ is int,
                fields(Box)[0].type.__forward_arg__,
            ]

        sc = SparkContext("local[1]")
        print([sc.range(1, 2).map(f).first() for f in (pay, bound, either, boxed, look)])
        """
    )
    assert done.stdout == "[1, 1, 1, 1, ['Decimal | int', True, True, 'Decimal']]\n"


def test_a_traceback_shows_lines_that_only_the_driver_has(script, master):
    done = script(
        """
        import linecache, sys
        from hibana import SparkContext, TaskError

        cell = "def invert(x):\\n    return 1 / x\\n"
        linecache.cache["cell-1.py"] = len(cell), None, cell.splitlines(True), "cell-1.py"
        exec(compile(cell, "cell-1.py", "exec"))
        try:
            SparkContext(sys.argv[1]).range(1).map(lambda x: invert(x)).collect()
        except TaskError as error:
            print(error)
        """,
        master,
    )
    assert "line 2, in invert\n    return 1 / x\nZeroDivisionError" in done.stdout
    assert done.stdout.count("lambda x: invert(x)") == 1


def test_the_versions_of_hibana_and_python_are_told(sc):
    assert re.fullmatch(r"\d+\.\d+\.\d+", hibana.__version__)
    assert sc.version == hibana.__version__
    assert sys.version.startswith(f"{sc.pythonVer}.")
