from pathlib import Path

from bayeslab.checks import take_over


def pytest_configure(config):
    take_over(config, Path(__file__).resolve().parent)
