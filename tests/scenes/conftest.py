import pytest

from tests import pseudo


@pytest.fixture(autouse=True)
def no_bare_english(monkeypatch):
    found = pseudo.watch(monkeypatch)
    yield found
    assert sorted(found) == []
