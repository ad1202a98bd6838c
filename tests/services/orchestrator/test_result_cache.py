import pytest

from assay.orchestrator import result_cache
from assay.orchestrator.result_cache import ResultCache
from assay_languages.errors import SetupError
from assay_languages.limits import MIB
from assay_proto.v1.result_pb2 import Result


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.setenv("ASSAY_CACHE_DIR", str(tmp_path))
    return tmp_path / "results" / "results.sqlite"


def test_past_its_size_it_drops_only_the_oldest(file, monkeypatch):
    monkeypatch.setattr(result_cache, "_SIZE_LIMIT", MIB)
    with ResultCache() as cache:
        for number in range(3000):
            cache.put("setup", str(number), Result(reason="x" * 1000))
            if number % 50 == 49:
                cache.save()
        kept = [number for number in range(3000) if cache.get("setup", str(number), Result)]
    assert len(kept) > 600
    assert kept == [*range(3000 - len(kept), 3000)]
    assert file.stat().st_size < 1.2 * MIB


def test_a_damaged_cache_says_what_to_delete(file):
    file.parent.mkdir()
    file.write_text("notes " * 50)
    with pytest.raises(SetupError, match=f"not a database; delete {file.parent}"):
        ResultCache()
