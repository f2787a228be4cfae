"""A lesson's command line, which is that of its twin in C++."""

import argparse
import sys
from collections.abc import Callable

from hibana import InputError, SparkConf, SparkContext

type Part = Callable[[SparkContext], None]


def run_lesson(lesson: Part, answer: Part) -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("answer", nargs="?", choices=["answer"], help="run the exercise's answer")
    parser.add_argument("--master", help="such as local[4] or local-cluster[2,1,512]")
    parser.add_argument("--ui-wait", action="store_true", help="serve the live page until Ctrl-C")
    flags = parser.parse_args()

    conf = SparkConf()
    if flags.ui_wait:
        conf.set("hibana.ui.enabled", "true").set("hibana.ui.wait", "true")
    try:
        with SparkContext(flags.master, conf=conf) as sc:
            # Otherwise the first measurement would be mostly the start of Python's workers.
            sc.range(sc.defaultParallelism).map(abs).setName("start the workers").count()
            (answer if flags.answer else lesson)(sc)
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
