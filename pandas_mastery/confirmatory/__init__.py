"""Confirmatory tests: does a hypothesised structure explain the proximities?"""

__all__: list[str] = []
