"""Whether storing a value would change anything."""


def is_same(first: object, second: object) -> bool:
    """Unlike `==`, tells 1 from true and from 1.0."""
    return first is second or (first == second and repr(first) == repr(second))
