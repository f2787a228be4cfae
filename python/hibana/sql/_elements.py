"""Parts of texts, arrays and maps."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hibana.errors import AnalysisException
from hibana.sql._compute import arithmetic, kinds
from hibana.sql._compute.arrays import as_lists, each, items_of, keeping, lengths_of, owners_of
from hibana.sql._compute.bound import Bound, call, cast
from hibana.sql._compute.groups import item_at
from hibana.sql._compute.rules import Rules
from hibana.sql._scope import field_of


def element(rules: Rules, whole: Bound, place: Bound, from_one: bool = False) -> Bound:
    if kinds.is_map(whole.type):
        return call(_look_up, whole, cast(place, whole.type.key_type, rules)).maybe_null()
    if place.type == kinds.STRING and place.constant is not None:
        return field_of(whole, place.constant.as_py())
    if not kinds.is_list(whole.type):
        raise AnalysisException(f"{whole.text} is {kinds.name_of(whole.type)}, not an array or map")

    def pick(lists: pa.Array, places: pa.Array) -> pa.Array:
        given = pc.and_(lists.is_valid(), places.is_valid())
        at, lengths = places.fill_null(0).to_numpy(), lengths_of(lists)
        if from_one:
            at = np.where(at < 0, lengths + at, at - 1)
        outside = pc.and_(given, pa.array((at < 0) | (at >= lengths)))
        rules.without(places, outside, "an array has no index {}; check its size first")
        return pc.if_else(given, item_at(lists, at), None)

    return call(pick, whole, cast(place, kinds.LONG, rules)).maybe_null()


def _look_up(maps: pa.Array, wanted: pa.Array) -> pa.Array:
    same = arithmetic.compare("=", items_of(maps).field(0), wanted.take(owners_of(maps)))
    entries = keeping(as_lists(maps), pc.indices_nonzero(same).to_numpy())
    return pc.struct_field(item_at(entries, 0), 1)


def substring(rules: Rules, text: Bound, start: Bound, length: Bound) -> Bound:
    kind = kinds.BINARY if text.type == kinds.BINARY else kinds.STRING
    text = cast(text, kind, rules)
    start, length = cast(start, kinds.LONG, rules), cast(length, kinds.LONG, rules)
    fixed = all(x.constant is not None and x.constant.is_valid for x in (start, length))
    if fixed and kind == kinds.STRING:
        span = _span(*(x.constant.as_py() for x in (start, length)))  # type: ignore[union-attr]
        return call(lambda texts: pc.utf8_slice_codeunits(texts, span.start, span.stop), text)
    return call(
        lambda *args: each(lambda whole, *span: whole[_span(*span)], kind, *args),
        *(text, start, length),
    )


def _span(start: int, length: int) -> slice:
    """`start` counts from 1, or from the end if it is negative."""
    begin = start - 1 if start > 0 else start
    end = begin + max(length, 0)
    return slice(begin, None if begin < 0 <= end else end)
