"""Prints the type stub of the operations."""

from ._signatures import stub

if __name__ == "__main__":
    print(stub(), end="")
