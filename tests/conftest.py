import os
import shutil

import pytest
from hypothesis import settings

from bayeslab.engine.kit import Kit
from bayeslab.engine.reading.files import Submission
from bayeslab.workers.pool import Workers
from support import CONFINED, bayeslab, edit

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    os.environ["XDG_CACHE_HOME"] = str(tmp_path_factory.mktemp("cache"))
    os.environ.pop("BAYESLAB_KIT", None)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("BAYESLAB_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"skipped: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def small_kit(tmp_path_factory):
    """A kit without the full-size training run, and with less patience."""
    root = tmp_path_factory.mktemp("kits") / "small"
    bayeslab("init", root)
    (root / "grader/checks/public/core/test_movie_reviews.py").unlink()
    settings = root / "assignment/assignment.toml"
    edit(settings, f"seed = {Kit.open(root).settings.seed}", "seed = 271828182845904")  # not random
    edit(settings, "public_share = 0.2  # the fixed", "public_share = 0  # the fixed")
    edit(settings, "\ncheck_seconds = 4", "\ncheck_seconds = 1.5")
    edit(settings, "statement_seconds = 8", "statement_seconds = 1.5")
    edit(settings, "memory_mb = 1024", "memory_mb = 300")
    edit(settings, "output_mb = 256", "output_mb = 20")
    return root


@pytest.fixture
def own_kit(small_kit, tmp_path):
    """A copy that the test may edit."""
    return shutil.copytree(small_kit, tmp_path / "kit")


@pytest.fixture(scope="session")
def graders(small_kit):
    with Workers(Kit.open(small_kit), sandbox=CONFINED) as graders:
        yield graders


@pytest.fixture
def grade(graders):
    """Grade a script's text, or a dictionary of files."""

    def grade(files, **options):
        files = {"hw.py": files} if isinstance(files, str) else files
        encoded = {n: d if isinstance(d, bytes) else d.encode() for n, d in files.items()}
        return graders.grade(Submission("hw", encoded), **options)

    return grade


@pytest.fixture
def page():
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("needs Chromium")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update"]
        browser = playwright.chromium.launch(executable_path=chromium, args=flags)
        yield browser.new_page(offline=True)
        browser.close()
