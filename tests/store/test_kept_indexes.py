"""An index of each format is kept in tests/indexes. Never write one again: add one for a new format."""

import shutil
from pathlib import Path

import pytest

from csm_search import Document, Index, Rule
from csm_search.store import FORMAT_VERSION

KEPT = Path(__file__).parent.parent / "indexes"


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_an_index_of_every_format_opens_whole_and_takes_changes(tmp_path, version):
    shutil.unpack_archive(KEPT / f"format-{version}.zip", tmp_path)
    index = Index(tmp_path)
    assert index.check().faults == ()
    assert index.ids() == ["bus", "comic", "kettle", "茶1", "茶2"]
    assert index.document("茶1") == Document("茶1", "茶と急須と湯。", "茶の道具", "https://example.org/tea")
    assert index.sources()["feed"].fingerprint == "v1"
    assert (index.term_list(), index.note("kept")) == (("進撃の巨人",), {"a": [1]})
    assert set(index.rules()) == {Rule("pin", "kettle", "急須"), Rule("block", "湯", None)}
    assert [term.term for term in index.related("急須")][:2] == ["kettle", "茶"]
    assert index.broader("ライオン")[0].term == "哺乳類"
    assert index.search("kettles")[0].id == "kettle"
    index.add([Document("new", "茶と茶碗")])
    index.remove(["bus"])
    assert (len(index), index.check().faults) == (5, ())
