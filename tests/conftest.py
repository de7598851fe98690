import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def test_data():
    """The folder of public data sets, which are not part of the repository."""
    folder = os.environ.get("FOLKMIND_TEST_DATA")
    if not folder:
        pytest.skip("FOLKMIND_TEST_DATA is not set")
    return Path(folder)
