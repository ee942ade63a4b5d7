"""The two ways in which a command stops early."""


class UsageError(Exception):
    """The user gave something that cannot be used. Exit status 2."""


class GraderError(Exception):
    """The grader or the kit is at fault, so nobody may be charged. Exit status 3."""
