import pytest

from skeleta.comparison import language_equivalence


@pytest.fixture(autouse=True)
def short_search(monkeypatch):
    """End an unsuccessful search by sentence length, which machine load does not affect."""
    monkeypatch.setattr(language_equivalence, "MAX_SEARCH_LENGTH", 6)
