"""What Spark's settings mean to the engine."""

import logging
import re

from hibana.conf import ENVIRONMENT_PREFIX, SparkConf
from hibana.errors import InputError

# Each with Hibana's key, and the unit in which Spark reads a bare number.
_EQUIVALENTS = {
    "spark.master": ("hibana.master", ""),
    "spark.default.parallelism": ("hibana.partitions", ""),
    "spark.executor.memory": ("hibana.executor.memory", "m"),
    "spark.driver.maxResultSize": ("hibana.result.limit", "m"),
    "spark.local.dir": ("hibana.local.dir", ""),
    "spark.checkpoint.dir": ("hibana.checkpoint.dir", ""),
    "spark.task.maxFailures": ("hibana.task.attempts", ""),
    "spark.network.timeout": ("hibana.heartbeat.timeout", "s"),
    "spark.speculation": ("hibana.speculation", ""),
}
# The Python package reads these itself.
_HEEDED: tuple[str, ...] = (
    "spark.app.name",
    "spark.log.level",
    "spark.submit.pyFiles",
    ENVIRONMENT_PREFIX,
)
_HEEDED += ("spark.sql.ansi.enabled", "spark.sql.session.timeZone", "spark.sql.shuffle.partitions")
_HEEDED += ("spark.sql.autoBroadcastJoinThreshold",)


def _in_engine_form(key: str, value: str, unit: str) -> str:
    if key == "spark.local.dir":
        return value.partition(",")[0]
    if key == "spark.speculation":
        return value.lower()
    if key == "spark.driver.maxResultSize" and re.fullmatch("0[a-zA-Z]*", value):
        return "1000t"  # Spark's way to say that there is no limit.
    if unit and value.isdecimal():
        return value + unit
    return re.sub("(?i)(?<=[kmgt])b$|(?<=m)in$", "", value) if unit else value


def engine_settings(conf: SparkConf) -> list[tuple[str, str]]:
    """The engine's keys and values. Logs one notice for all that mean nothing here."""
    mapped, own, idle = [], [], []
    for key, value in conf.getAll():
        if key in _EQUIVALENTS:
            name, unit = _EQUIVALENTS[key]
            mapped.append((name, _in_engine_form(key, value, unit)))
        elif key.startswith("hibana."):
            own.append((key, value))
        elif key.startswith("spark.") and not key.startswith(_HEEDED):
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
