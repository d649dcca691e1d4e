import pytest

from reviewer.cascade.model import load_model
from reviewer.shipped import CLAUSE_MODEL


@pytest.fixture(scope="session")
def model():
    return load_model(CLAUSE_MODEL)
