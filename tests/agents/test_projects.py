"""A project keeps its space wherever its checkout lies. These use Git itself."""

import os
import shutil
import subprocess

import pytest
from hosts import Host
from typer.testing import CliRunner

from quoth import InputError
from quoth.cli.app import app

pytestmark = pytest.mark.usefixtures("stand_in_models")

ORIGIN = "git@forge.example:acme/orchard.git"


def git(folder, *arguments):
    command = ["git", "-C", folder, "-c", "user.name=Ines", "-c", "user.email=ines@example.com", *arguments]
    subprocess.run(command, check=True, capture_output=True, env={**os.environ, "GIT_CONFIG_GLOBAL": os.devnull})


def repository(folder, origin=None):
    folder.mkdir(parents=True)
    git(folder, "init")
    git(folder, "commit", "--allow-empty", "-m", f"Begin {os.urandom(4).hex()}")
    if origin:
        git(folder, "remote", "add", "origin", origin)
    return folder


@pytest.fixture
def space_of(sqlite_store, tmp_path):
    def asked(folder):
        arguments = ["project", str(folder), "--db", str(tmp_path / "store" / "quoth.db")]
        return CliRunner().invoke(app, arguments, catch_exceptions=False).output.strip()

    return asked


@pytest.mark.parametrize("origin", [ORIGIN, None])
def test_a_moved_checkout_keeps_its_space_and_the_next_in_its_place_gets_another(space_of, tmp_path, origin):
    first = repository(tmp_path / "orchard", origin)
    space = space_of(first)
    assert space == f"project:{first.resolve().as_posix()}"
    moved = first.rename(tmp_path / "grove")
    assert space_of(moved) == space
    newcomer = space_of(repository(first))
    assert newcomer != space and (space_of(first), space_of(moved)) == (newcomer, space)


@pytest.mark.parametrize(
    "address",
    [ORIGIN, "https://ines:sesame@Forge.example/acme/orchard/", "ssh://git@forge.example:22/acme/orchard.git"],
)
def test_another_clone_finds_the_space_by_its_origin(space_of, tmp_path, address):
    space = space_of(first := repository(tmp_path / "orchard", ORIGIN))
    shutil.rmtree(first)
    assert space_of(repository(tmp_path / "again", address)) == space
    assert space_of(repository(first, "git@forge.example:acme/harbour.git")) != space
    assert not [note for note in tmp_path.glob("store/*.spool/notes/*") if "sesame" in note.read_text()]


def test_a_folder_keeps_its_space_as_it_becomes_a_repository_and_changes_its_origin(space_of, tmp_path):
    (folder := tmp_path / "orchard").mkdir()
    space = space_of(folder)
    for step in (
        ["init"],
        ["commit", "--allow-empty", "-m", "Begin"],
        ["remote", "add", "origin", ORIGIN],
        ["remote", "set-url", "origin", "git@forge.example:acme/grove.git"],
        ["reflog", "expire", "--expire=all", "--all"],
    ):
        git(folder, *step)
        assert space_of(folder) == space


def test_a_clone_with_memories_under_its_own_path_keeps_them(space_of, sqlite_store, tmp_path):
    first, second = (repository(tmp_path.resolve() / name, ORIGIN) for name in ("orchard", "again"))
    sqlite_store.space(own := f"project:{second.as_posix()}").add("I keep bees.")
    assert space_of(first) != space_of(second) == own


def test_the_hooks_follow_a_moved_checkout(sqlite_store, tmp_path, monkeypatch):
    host = Host(str(tmp_path / "store" / "quoth.db"), tmp_path, monkeypatch)
    folder = repository(tmp_path / "work" / "orchard")
    host.say("Add a tide table.")
    folder.rename(folder.with_name("grove"))
    assert "tide table" in host.session("grove/src").event("SessionStart", source="startup")


def test_a_worktree_follows_its_checkout_out_of_memory(space_of, tmp_path):
    main = repository(tmp_path / "orchard")
    git(main, "worktree", "add", tmp_path / "fix")
    assert space_of(tmp_path / "fix") == space_of(main)
    (main / ".noquoth").touch()
    with pytest.raises(InputError, match="opted out"):
        space_of(tmp_path / "fix")
    with pytest.raises(InputError, match="not a folder"):
        space_of(tmp_path / "nowhere")
