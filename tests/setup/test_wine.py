import pytest

from devtools import checks, wine


@pytest.mark.parametrize(
    ("is_debian", "ci", "arguments", "status", "said"),
    [
        (False, "", [], 0, "Skipping Windows' Python: Wine is fetched only on Debian"),
        (False, "true", [], 0, "Skipping"),
        (False, "", ["--version"], 1, "Cannot run"),
        (True, "", [], 0, "Skipping"),
        (True, "true", [], 1, "Cannot run"),
    ],
)
def test_without_wine_only_a_run_that_needs_it_fails(
    tmp_path, monkeypatch, capsys, is_debian, ci, arguments, status, said
):
    if is_debian:
        pytest.importorskip("fcntl")
    monkeypatch.setattr(wine, "is_supported", lambda: is_debian)
    monkeypatch.setattr(wine, "cache_folder", lambda: tmp_path / "godot")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("CI", ci)
    assert wine.main(arguments) == status
    assert said in capsys.readouterr().err
    assert not list(tmp_path.rglob("finished"))


def test_wine_runs_only_with_the_whole_suite(tmp_path, monkeypatch):
    monkeypatch.setattr("sys.platform", "linux")
    assert "pytest under Wine" in checks.listed(tmp_path, [])
    assert "pytest under Wine" not in checks.listed(tmp_path, ["-k", "search"])
