"""Run the benchmarks: python -m tests.benchmarks [NAME ...]"""

import importlib
import sys

NAMES = [
    "decisions",
    "interfaces",
    "subtests",
    "irt",
    "beyond_memory",
    "permutation",
    "known_truth",
]

if __name__ == "__main__":
    for name in sys.argv[1:] or NAMES:
        importlib.import_module(f"tests.benchmarks.{name}").main()
