"""A fault at a place in a file."""


class FormatError(Exception):
    """Readers know the offset; whoever opened the file adds its name and the line."""

    def __init__(self, offset: int, cause: str) -> None:
        super().__init__(cause)
        self.offset, self.cause = offset, cause


def line_number(source: str, offset: int) -> int:
    ends = source.count("\n", 0, offset) + source.count("\r", 0, offset)
    return ends - source.count("\r\n", 0, offset) + 1
