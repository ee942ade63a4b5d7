from pathlib import Path

from bayeslab.plugin import take_over

pytest_plugins = ["bayeslab.options"]


def pytest_configure(config):
    take_over(config, Path(__file__).resolve().parent)
