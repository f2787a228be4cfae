"""The settings of a session that change what an expression gives."""

from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from hibana.errors import InputError
from hibana.sql._compute.kinds import TIMESTAMP, WALL_TIME


@dataclass(frozen=True)
class Rules:
    ansi: bool = True
    """Whether a bad cast, an overflow or a division by zero is an error."""
    zone: str = "UTC"

    def wall_time(self, times: pa.Array) -> pa.Array:
        """What the session's clocks show at instants. Dates are taken at midnight."""
        if times.type == TIMESTAMP and self.zone != "UTC":
            return pc.local_timestamp(times.cast(pa.timestamp("us", self.zone)))
        return times.cast(WALL_TIME)

    def instant(self, wall_times: pa.Array) -> pa.Array:
        if self.zone == "UTC":
            return wall_times.cast(TIMESTAMP)

        def placed(times: pa.Array) -> pa.Array:
            zoned = pc.assume_timezone(times, self.zone, ambiguous="earliest", nonexistent="latest")
            return zoned.cast(TIMESTAMP)

        # Arrow moves a time that the clocks skip to the end of the gap. Spark reads it by the
        # offset from before the gap.
        instants, day = placed(wall_times), pa.scalar(86_400, pa.duration("s"))
        skipped = pc.not_equal(self.wall_time(instants), wall_times)
        if not skipped.true_count:
            return instants
        return pc.if_else(skipped, pc.add(placed(pc.subtract(wall_times, day)), day), instants)

    def without(self, values: pa.Array, bad: pa.Array, problem: str) -> pa.Array:
        """Nulls in place of the `bad` values, or an error with the first of them at `{}`."""
        if not bad.true_count:
            return values
        if self.ansi:
            raise ansi_error(problem.replace("{}", repr(values.filter(bad)[0].as_py())[:80], 1))
        return pc.if_else(bad, None, values)


def ansi_error(problem: str) -> InputError:
    return InputError(f"{problem}, or set spark.sql.ansi.enabled to false")
