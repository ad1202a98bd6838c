"""The gRPC server that measures answers in one language."""

STANDBY_FLAG = "--standby"
"""Has a child load its modules, and only then read its arguments and its log's path from stdin."""
