"""`hibana shell`: Python's own prompt, with `sc` and `spark` ready."""

import os
import sys

from hibana import SparkConf, SparkContext
from hibana.errors import InputError
from hibana.sql import SparkSession


def open_session() -> tuple[SparkContext, SparkSession]:
    """Starts on the `KEY=VALUE` settings that are this process's arguments, or exits."""
    conf = SparkConf().setAppName("Hibana shell").set("spark.ui.enabled", "true")
    try:
        for assignment in sys.argv[1:]:
            key, equals, value = assignment.partition("=")
            if not equals:
                raise InputError(f'--conf: "{assignment}" is not KEY=VALUE')
            conf.set(key, value)
        context = SparkContext(conf=conf)
    except InputError as error:
        print(f"hibana: error: {error}", file=sys.stderr, flush=True)
        os._exit(2)  # After SystemExit, `python -i` would still show its prompt.
    del sys.argv[1:]
    print(f"Hibana on {context.master}. `sc` and `spark` are ready.", file=sys.stderr)
    return context, SparkSession.builder.getOrCreate()
