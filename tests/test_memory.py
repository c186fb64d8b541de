import psutil

from fimbench import memory


def test_a_container_limit_counts(monkeypatch, tmp_path):
    (tmp_path / "own").write_text("0::/jobs/mine\n")
    (tmp_path / "jobs" / "mine").mkdir(parents=True)
    (tmp_path / "jobs" / "mine" / "memory.max").write_text("max\n")
    limit = psutil.Process().memory_info().rss + 100_000_000
    (tmp_path / "jobs" / "memory.max").write_text(f"{limit}\n")
    monkeypatch.setattr(memory, "_CGROUPS", tmp_path)
    monkeypatch.setattr(memory, "_OWN_CGROUPS", tmp_path / "own")
    assert 90_000_000 < memory.available_memory() < 110_000_000
