import shutil
from pathlib import Path

import pytest
from whoosh.fields import ID, TEXT, Schema
from whoosh.index import create_in

from csm_search import Document, Index, Source


@pytest.mark.parametrize("name", ["csm", ".csm-index"])
def test_an_index_that_moves_alone_keeps_to_its_site(cli, write, texts, monkeypatch, tmp_path, name):
    write({"www/site/index.md": "tea", "home/index.md": "secret", "home/mail/a.txt": "secret"})
    monkeypatch.chdir("www/site")
    cli("add", ".")
    index = shutil.move(".csm-index", tmp_path / "home" / name)
    write({"www/site/new.md": "cup"})
    monkeypatch.chdir(tmp_path / "home")
    assert cli("sync", "--index", index).code == 0
    assert texts(index) == {"index.md": "tea", "new.md": "cup"}


def test_an_index_copied_alone_reads_neither_folder_until_told(cli, write, texts, monkeypatch):
    write({"site/index.md": "tea", "home/index.md": "secret", "home/mail/a.txt": "secret"})
    monkeypatch.chdir("site")
    cli("add", ".")
    shutil.copytree(".csm-index", "../home/.csm-index")
    write({"site/new.md": "cup"})
    monkeypatch.chdir("../home")
    for arguments in (["sync"], ["sync", "."], ["add", "mail"], ["sync", "--force"], ["sync"]):
        run = cli(*arguments)
        assert (run.code, "sync PATH --force" in run.err, texts()) == (1, True, {"index.md": "tea"})
    assert cli("stats", "--json").json["sources"][0]["missing"]
    assert (cli("sync", "../site").code, cli("sync").code) == (0, 0)
    assert texts() == {"index.md": "tea", "new.md": "cup"}


@pytest.mark.parametrize("move", [shutil.move, shutil.copytree])
def test_a_project_moves_with_its_index_and_its_options(cli, write, texts, monkeypatch, tmp_path, move):
    write({"old/docs/a.md": "tea", "old/docs/sub/private/b.md": "secret", "shared/c.md": "jug"})
    monkeypatch.chdir("old")
    cli("add", "docs", tmp_path / "shared")
    cli("add", "docs/sub", "--exclude", "private/")
    monkeypatch.chdir(tmp_path)
    move("old", "deep/new")
    write({"deep/new/docs/a.md": "green tea", "shared/c.md": "a jug"})
    monkeypatch.chdir("deep/new")
    assert cli("sync").code == 0
    assert texts() == {"docs/a.md": "green tea", "shared/c.md": "a jug"}


@pytest.mark.parametrize("through_link", [False, True])
def test_a_copy_never_reads_the_original(cli, write, texts, monkeypatch, tmp_path, through_link):
    write({"old/docs/a.md": "tea", "old/blog/b.md": "cup"})
    Path("link").symlink_to("old")
    project = tmp_path / ("link" if through_link else "old")
    cli("add", project / "docs", project / "blog", "--index", "old/.csm-index")
    shutil.copytree("old", "new")
    shutil.rmtree("new/blog")
    write({"old/blog/c.md": "secret", "old/docs/c.md": "secret", "new/docs/d.md": "pot"})
    monkeypatch.chdir("new")
    for _ in range(2):
        assert (cli("sync").code, sorted(texts().values())) == (1, ["cup", "pot", "tea"])
    assert (cli("remove", "blog").code, cli("sync").code) == (0, 0)
    assert sorted(texts().values()) == ["pot", "tea"]


def test_force_takes_a_named_folder_whose_files_have_all_changed(cli, write, texts, monkeypatch):
    write({"old/docs/a.md": "tea", "new/docs/b.md": "cup", "new/docs/private/c.md": "secret"})
    monkeypatch.chdir("old")
    cli("add", "docs", "--exclude", "private/")
    shutil.copytree(".csm-index", "../new/.csm-index")
    monkeypatch.chdir("../new")
    assert (cli("sync", "docs").code, cli("sync", "docs", "--force").code) == (1, 0)
    assert texts() == {"docs/b.md": "cup"}


@pytest.mark.parametrize(("moved", "index"), [("www/index", "home/deep"), ("www", "home/deep/index")])
def test_withdrawn_entries_go_after_a_move(cli, write, indexed, moved, index):
    write({"www/terms.csv": "headword,text\ncat,An animal.\noak,A tree.\n", "www/search/.keep": ""})
    whoosh = create_in("www/search", Schema(key=ID(stored=True, unique=True), text=TEXT(stored=True)))
    with whoosh.writer() as writer:
        for key in "ab":
            writer.add_document(key=key, text="tea")
    cli("add", "--from-whoosh", "www/search", "--url-field", "key", "--index", "www/index")
    cli("describe", "www/terms.csv", "--index", "www/index")
    whoosh.delete_by_term("key", "b")
    write({"www/terms.csv": "headword,text\ncat,An animal.\n", "home/.keep": ""})
    shutil.move(moved, "home/deep")
    project = "home/deep" if moved == "www" else "www"
    cli("sync", "--from-whoosh", f"{project}/search", "--index", index)
    cli("describe", f"{project}/terms.csv", "--index", index)
    assert [document.url for document in indexed(index).values()] == ["a"]
    with Index(index) as opened:
        assert opened.headwords() == ("cat",)


def test_a_whoosh_source_of_version_0_1_0_is_known_after_a_move(cli, write, indexed):
    write({"search/.keep": "", "deep/.keep": ""})
    with create_in(
        "search", Schema(key=ID(stored=True, unique=True), text=TEXT(stored=True))
    ).writer() as writer:
        writer.add_document(key="a", text="tea")
    with Index("deep/index", create=True) as index:
        index.add([Document("b", "cup")], source="whoosh:../search")
        index.set_note("whoosh:../search", {"url_field": "key"})
    cli("sync", "--from-whoosh", "search", "--index", "deep/index")
    assert [document.url for document in indexed("deep/index").values()] == ["a"]


def test_a_backup_syncs_where_it_lies_and_once_restored(cli, write, texts):
    write({"docs/a.md": "tea", "docs/private/b.md": "secret"})
    cli("add", "docs", "--exclude", "private/")
    assert cli("backup", "backups/monday", "--json").json["documents"] == 1
    assert cli("backup", "backups/monday").code == 1
    write({"docs/c.md": "cup"})
    assert cli("sync", "--index", "backups/monday", "--json").json["added"] == 1
    shutil.rmtree(".csm-index")
    shutil.copytree("backups/monday", ".csm-index")
    assert (cli("sync").code, list(texts())) == (0, ["docs/a.md", "docs/c.md"])


def test_glossaries_of_one_name_stay_apart(cli, write):
    write({"a/terms.csv": "headword,text\ncat,An animal.\n", "b/terms.csv": "headword,text\noak,A tree.\n"})
    cli("describe", "a/terms.csv")
    assert cli("describe", "b/terms.csv", "--json").json["removed"] == 0


@pytest.mark.parametrize("release", ["1", "2"])
def test_what_version_0_1_0_noted_goes_on_syncing(cli, write, texts, tmp_path, release):
    for folder in "12":
        write({f"{folder}/a.html": "<p>tea<p class='ad'>secret", f"{folder}/tags/b.md": "secret"})
        write(
            {f"{folder}/docs/private/c.md": "secret", f"{folder}/docs/d.md": "---\nhidden: true\n---\nsecret"}
        )
    Path("current").symlink_to(release)
    rows = [
        ("current", "current", {"exclude": ["tags/"], "exclude_selector": ".ad"}),
        ("current/docs", "1/docs", {"exclude": ["private/"]}),
    ]
    status = Path("current/docs/d.md").stat()
    fingerprint = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} 0123abcd"
    with Index(".csm-index", create=True) as index:
        index.set_note(
            "roots", [[it, f"../{at}".encode(), bytes(tmp_path / at), how] for it, at, how in rows]
        )
        index.load([Source("file:current/docs/d.md", [Document("current/docs/d.md", "secret")], fingerprint)])
        index.load([Source("file:current/tags.md", [], "1 2 3 0123abcd|draft")])
        index.describe([("oak", "A tree.")], source="glossary:../terms.csv")
    write({"terms.csv": "headword,text\ncat,An animal.\n"})
    assert (cli("sync").code, texts()) == (0, {"current/a.html": "tea"})
    assert cli("describe", "terms.csv", "--json").json["removed"] == 1
