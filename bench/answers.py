"""Decides whether two engines gave the same answer."""

import math
from decimal import Decimal
from typing import Any

type Rows = list[tuple[Any, ...]]


class WrongAnswer(Exception):
    pass


def last_place(number: Any) -> float:
    return 10.0 ** int(number.as_tuple().exponent) if isinstance(number, Decimal) else 0.0


def same_value(one: Any, other: Any) -> bool:
    is_fraction = [isinstance(value, float | Decimal) for value in (one, other)]
    if not all(is_fraction) or 0 < last_place(one) == last_place(other):
        return bool(one == other)
    # An average or a quotient of decimals is a float in some engines, and in others a decimal cut at their own scale.
    return math.isclose(one, other, rel_tol=1e-9, abs_tol=max(last_place(one), last_place(other)))


def check(answer: Rows, expected: Rows) -> None:
    if len(answer) != len(expected):
        raise WrongAnswer(f"{len(answer)} rows where {len(expected)} were expected")
    for row, wanted in zip(answer, expected, strict=True):
        if len(row) != len(wanted) or not all(map(same_value, row, wanted)):
            raise WrongAnswer(f"{row} where {wanted} was expected")
