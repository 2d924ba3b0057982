"""What the app remembers between launches."""

import pytest

from bandit_explorer.app.state.preferences import Preferences


@pytest.mark.parametrize("name", ["講義\u3000一", "cours\xa01", "at 9\u202fAM", "می\u200cشود"])
def test_a_recent_file_may_have_any_kind_of_space_in_its_name(qapp, tmp_path, name):
    path = tmp_path / f"{name}.toml"
    Preferences().note_file(path)
    assert Preferences().recent_files[0] == path


def test_a_damaged_recent_file_counts_as_absent(qapp):
    Preferences().set("recent/0", "a\0b")
    assert Preferences().recent_files == []
