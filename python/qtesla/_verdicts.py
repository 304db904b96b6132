"""What a batch of verifications returns."""


class Verdicts(list[bool]):
    """A list of one bool for each signature. It is true only if it has some and all are valid."""

    def __bool__(self) -> bool:
        return len(self) > 0 and all(self)
