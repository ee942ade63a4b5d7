import pytest

from made_up_class import MadeUpClass


@pytest.fixture
def course(tmp_path):
    return MadeUpClass(tmp_path)
