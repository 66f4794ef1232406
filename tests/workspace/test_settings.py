import pytest

from skeleta.workspace.settings import Settings, merge_settings, read_project_settings


@pytest.mark.parametrize(
    ("key", "value", "expected_error"),
    [
        ("trees", 21, "`trees` cannot be `21`. Expected `int` <= 20."),
        ("trees", True, "`trees` cannot be `True`. Expected `int`, got `bool`."),
        ("budget", 0, "`budget` cannot be `0`. Expected `float` > 0.0."),
        ("budget", float("inf"), "`budget` cannot be `inf`. Expected a finite number."),
        ("ignore", "cycle", "`ignore` cannot be `'cycle'`. Expected `array`, got `str`."),
        (
            "tree",
            2,
            "`tree` is not a setting. The settings are `budget`, `ignore`, `minimize`, "
            "`ambiguity`, `trees` and `inlayHints`.",
        ),
    ],
)
def test_merge_settings_rejects_only_invalid_entry(key, value, expected_error):
    result = merge_settings(Settings(trees=5), {key: value, "inlayHints": False}, "editor")
    assert result == (Settings(trees=5, inlay_hints=False), (f"editor: {expected_error}",))


def test_read_project_settings_searches_only_parent_directories(tmp_path):
    (project := tmp_path / "project").mkdir()
    (project / "pyproject.toml").write_text("[tool.skeleta]\nbudget = 7\nignore = ['cycle']\n")
    (tmp_path / "pyproject.toml").write_text("tool = 'skeleta'\n")
    expected = Settings(budget=7, ignore=frozenset({"cycle"}))
    assert read_project_settings(project / "menu.cfg") == (expected, ())
    assert read_project_settings(project / "../menu.cfg") == (Settings(), ())


@pytest.mark.parametrize("text", ["[tool.skeleta\n", "[project]\nname = owls\n"])
def test_read_project_settings_reports_invalid_toml(tmp_path, text):
    (path := tmp_path / "pyproject.toml").write_text(text)
    [error] = read_project_settings(tmp_path / "menu.cfg").errors
    assert error.partition(": ")[0] == f"{path} is not valid TOML, so it is ignored"
