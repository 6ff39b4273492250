"""A store's files: backups that must not harm them, folders that cannot be written, and disks that fill."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from typer.testing import CliRunner

import quoth
from quoth.cli.app import app
from quoth.testing import ScriptedExtractor, ScriptedJudge

pytestmark = pytest.mark.usefixtures("stand_in_models")

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions and limits")


def opened(location):
    return quoth.open(location, extractor=ScriptedExtractor({"goats": "{speaker} keeps goats."}), judge=ScriptedJudge())


def printed(source, *arguments):
    done = subprocess.run([sys.executable, "-c", source, *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@posix_only
@pytest.mark.parametrize(
    "out", ["q.db", "q.db-wal", "q.db-shm", "q.db-journal", "q.db-lane-1-1", "link", "q.db.spool/x"]
)
def test_an_export_is_not_written_over_the_store(tmp_path, out):
    with opened(tmp_path / "q.db") as store:
        store.space().add("hello", wait=False)
        (tmp_path / "link").symlink_to("q.db")
        done = CliRunner().invoke(app, ["export", "--db", str(tmp_path / "link"), "--out", str(tmp_path / out)])
        assert done.exit_code and "--out names the store" in f"{done.output}{done.exception}"
        assert len(store.space().messages()) == 1


def test_an_export_leaves_a_store_that_is_named_like_its_draft(tmp_path):
    db = tmp_path / "backup.partial"
    opened(db).close()
    assert CliRunner().invoke(app, ["export", "--db", str(db), "--out", str(tmp_path / "backup")]).exit_code == 0
    assert db.read_bytes().startswith(b"SQLite") and b"quoth_export" in (tmp_path / "backup").read_bytes()


def test_tokens_come_back_from_an_export_once(sqlite_store, location, tmp_path):
    live, revoked = sqlite_store.create_token(spaces=["default"]), sqlite_store.create_token()
    sqlite_store.revoke_token(revoked.id)
    with opened(location if location.startswith("postgres") else tmp_path / "new.db") as new:
        for _ in range(2):
            new.restore(json.loads(json.dumps(list(sqlite_store.export()))))
        assert new.tokens() == sqlite_store.tokens()
        assert new.with_token(live.secret).space().memories() == []


READER = """
import json, os, sys, quoth
def read(path):
    with quoth.open(path) as store:
        space = store.space()
        found = [len(space.messages()), "goats" in space.context("goats"), "rows" in list(store.export())[-1]]
        try:
            space.add("more", wait=False)
        except quoth.StoreError as error:
            found.append("read-only" in str(error))
        return found
read(sys.argv[1])  # loads the code and the encoder while they can still be reached
if os.geteuid() == 0:
    os.setuid(65534)  # root may write anywhere
print(json.dumps(read(sys.argv[2])))
"""


@posix_only
@pytest.mark.parametrize("side_files", [(), ("-wal",), ("-wal", "-shm")])
def test_a_store_in_a_read_only_folder_can_be_read(tmp_path, side_files):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with opened(tmp_path / "q.db") as store:
            store.space().add("I keep goats.")
            if side_files:  # a snapshot of an open store, whose commits are still in its WAL
                subprocess.run(["cp", *(f"{tmp_path}/q.db{end}" for end in ("", *side_files)), folder], check=True)
        if not side_files:
            shutil.copy(tmp_path / "q.db", folder)
        for path in (*folder.iterdir(), folder):
            path.chmod(0o555)
        assert printed(READER, tmp_path / "q.db", folder / "q.db") == [1, True, True, True]


FILLING = """
import json, resource, signal, sys, quoth
from quoth.testing import ScriptedExtractor
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
class Filling(ScriptedExtractor):
    def extract(self, window):
        if not self.windows:
            resource.setrlimit(resource.RLIMIT_FSIZE, (1, resource.RLIM_INFINITY))
        return super().extract(window)
with quoth.open(sys.argv[1], extractor=Filling({"goats": "{speaker} keeps goats."})) as store:
    receipt = store.space().add("I keep goats.")
    resource.setrlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY, resource.RLIM_INFINITY))
    store.work()
    print(json.dumps([receipt.status, receipt.stored, "store" in receipt.reason, len(store.space().memories())]))
"""


@posix_only
def test_a_disk_that_fills_after_the_commit_shows_in_the_receipt(tmp_path):
    assert printed(FILLING, tmp_path / "q.db") == ["queued", 1, True, 1]
