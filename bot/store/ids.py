"""The id of an entry or an item is its batch's id, then its position."""

# The schema's comments spell this out.
POSITION_BITS = 24


def id_range(batch_id: int) -> tuple[int, int]:
    """The lowest and highest id of the batch's entries and items."""
    return batch_id << POSITION_BITS, ((batch_id + 1) << POSITION_BITS) - 1


def in_batch(column: str, batch: str = "b.id") -> str:
    return f"{column} BETWEEN ({batch}) << {POSITION_BITS} AND {last_id(batch)}"


def last_id(batch: str) -> str:
    return f"((({batch}) + 1) << {POSITION_BITS}) - 1"


def batch_of(column: str) -> str:
    return f"({column} >> {POSITION_BITS})"


def position_of(column: str) -> str:
    return f"({column} & {(1 << POSITION_BITS) - 1})"
