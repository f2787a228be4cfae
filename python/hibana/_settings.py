"""What Spark's settings mean to the engine."""

import logging

from hibana import _native
from hibana.conf import ENVIRONMENT_PREFIX, SparkConf
from hibana.errors import InputError

# The Python package reads these itself.
_HEEDED: tuple[str, ...] = (
    "spark.files",
    "spark.log.level",
    "spark.submit.pyFiles",
    ENVIRONMENT_PREFIX,
)
_HEEDED += ("spark.sql.ansi.enabled", "spark.sql.session.timeZone", "spark.sql.shuffle.partitions")
_HEEDED += ("spark.sql.autoBroadcastJoinThreshold",)


def engine_settings(conf: SparkConf) -> list[tuple[str, str]]:
    """The engine's keys and values. Logs one notice for all that mean nothing here."""
    mapped, own, idle = [], [], []
    for key, value in conf.getAll():
        if key.startswith("hibana."):
            own.append((key, value))
        elif not key.startswith("spark.") or key.startswith(_HEEDED):
            continue
        elif setting := _native.as_setting((key, value)):
            mapped.append(setting)
        else:
            idle.append(key)
    if idle:
        logging.getLogger("hibana").warning(
            "these settings mean nothing to Hibana and are ignored: %s", ", ".join(sorted(idle))
        )
    return mapped + own


def set_log_level(name: str) -> None:
    """Takes one of Spark's levels."""
    levels = {
        "ALL": 1,
        "TRACE": 1,
        "DEBUG": logging.DEBUG,
        "INFO": logging.INFO,
        "WARN": logging.WARNING,
        "ERROR": logging.ERROR,
        "FATAL": logging.CRITICAL,
        "OFF": logging.CRITICAL + 1,
    }
    if name.upper() not in levels:
        raise InputError(f'log level "{name}" is none of {", ".join(levels)}')
    logging.getLogger("hibana").setLevel(levels[name.upper()])
