"""A write either happens whole or harms nothing."""

import errno
import os
import stat
from pathlib import Path

import pytest

from bandit_explorer import BanditError
from bandit_explorer.base.storage import drafting, drafting_several, write_atomically

linux_only = pytest.mark.linux("links and modes")


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "lecture.toml"
    path.write_bytes(b"old")
    return path


def folder_of(file):
    return {path.name: path.read_bytes() for path in file.parent.iterdir()}


def failing(code):
    def fail(*arguments, **options):
        raise OSError(code, os.strerror(code))

    return fail


def test_a_file_is_replaced_and_nothing_else_is_left(file):
    write_atomically(file, b"new")
    assert folder_of(file) == {file.name: b"new"}


@linux_only
def test_a_link_and_the_permissions_are_kept(file):
    file.chmod(0o640)
    link = file.with_name("link.toml")
    link.symlink_to(file)
    write_atomically(link, b"new")
    assert link.is_symlink()
    assert (file.read_bytes(), stat.S_IMODE(file.stat().st_mode)) == (b"new", 0o640)


@pytest.mark.linux("a limit on a file's size")
def test_a_write_that_stops_halfway_keeps_the_old_file(file):
    import resource

    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        with pytest.raises(BanditError, match="cannot be written"):
            write_atomically(file, bytes(2000))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert folder_of(file) == {file.name: b"old"}


# Root may write anywhere, so the system's refusals are staged.
@pytest.mark.parametrize(
    ("owner", "step", "code"),
    [(Path, "open", errno.EROFS), (os, "fsync", errno.ENOSPC), (Path, "replace", errno.EACCES)],
    ids=["read-only folder", "full disk", "locked file"],
)
def test_a_refusal_at_any_step_keeps_the_old_file(file, monkeypatch, owner, step, code):
    with monkeypatch.context() as patch:
        patch.setattr(owner, step, failing(code))
        with pytest.raises(BanditError, match=os.strerror(code)) as refusal:
            write_atomically(file, b"new")
    assert refusal.value.file == str(file)
    assert folder_of(file) == {file.name: b"old"}


def test_a_read_only_file_is_not_replaced(file, monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, mode: False)
    with pytest.raises(BanditError, match="is read-only"):
        write_atomically(file, b"new")
    assert folder_of(file) == {file.name: b"old"}


def test_a_place_that_can_hold_no_file(tmp_path):
    with pytest.raises(BanditError, match="its folder does not exist"):
        write_atomically(tmp_path / "gone" / "lecture.toml", b"new")
    with pytest.raises(BanditError, match="not an ordinary file"):
        write_atomically(tmp_path, b"new")


def write_two(file):
    with drafting_several(file) as folder:
        for name in (file.name, "second.toml"):
            (folder / name).write_bytes(b"new")


def test_several_files_arrive_together(file):
    write_two(file)
    assert folder_of(file) == {file.name: b"new", "second.toml": b"new"}


@linux_only
def test_the_folder_of_drafts_has_the_usual_rights(file):
    """On Windows its files inherit them."""
    (usual := file.with_name("usual")).mkdir()
    with drafting_several(file) as folder:
        assert folder.stat().st_mode == usual.stat().st_mode


def test_a_folder_that_cannot_be_written_is_tried_once(file, monkeypatch):
    tries = []
    monkeypatch.setattr(os, "mkdir", lambda *given: (tries.append(given), failing(errno.EACCES)()))
    with pytest.raises(BanditError, match="cannot be written"):
        write_two(file)
    assert len(tries) == 1


@pytest.mark.parametrize("ending", [KeyboardInterrupt, SystemExit, MemoryError])
@pytest.mark.parametrize("drafter", [drafting, drafting_several])
def test_no_draft_outlasts_an_interruption(file, drafter, ending):
    def interrupted():
        with drafter(file) as draft:
            (draft / file.name if draft.is_dir() else draft).write_bytes(b"half")
            raise ending

    with pytest.raises(ending):
        interrupted()
    assert folder_of(file) == {file.name: b"old"}


@pytest.mark.parametrize("code", [5, 32], ids=["access denied", "sharing violation"])
@pytest.mark.parametrize("write", [write_two, lambda file: write_atomically(file, b"new")])
def test_a_file_that_is_open_elsewhere_on_windows_is_to_be_closed(file, monkeypatch, write, code):
    def refuse(*_):
        error = PermissionError(errno.EACCES, "Access is denied")
        error.winerror = code
        raise error

    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.raises(BanditError, match="open in another program; close it") as refusal:
        write(file)
    assert refusal.value.file == str(file)
    assert folder_of(file) == {file.name: b"old"}


@pytest.mark.parametrize("was_there", [True, False])
@pytest.mark.parametrize("drafter", [drafting, drafting_several])
def test_what_another_program_writes_during_a_long_export_stays(file, drafter, was_there):
    def export():
        with drafter(file) as draft:
            (draft / file.name if draft.is_dir() else draft).write_bytes(b"new")
            file.write_bytes(b"theirs")

    if not was_there:
        file.unlink()
    with pytest.raises(BanditError, match="written by another program meanwhile"):
        export()
    assert folder_of(file) == {file.name: b"theirs"}
