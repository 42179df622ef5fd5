"""The input's own types, which the engine does not all have, and the way back to them."""

from typing import Literal

DurationUnit = Literal["s", "ms", "us", "ns"]
UNIT_DECIMALS: dict[DurationUnit, int] = {"s": 0, "ms": 3, "us": 6, "ns": 9}
"""The decimals of a second that each unit stands for."""
DECIMAL_DIGITS = 38
"""The most that the engine's decimals have."""
DOUBLE_DIGITS, DOUBLE_INTEGERS = 15, 2**53
"""A double holds any number of so many digits, and every integer up to the second."""
