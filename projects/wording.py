"""Numbers in sentences."""


def counted(count: int, noun: str) -> str:
    """`1 clip` or `1,200 clips`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
