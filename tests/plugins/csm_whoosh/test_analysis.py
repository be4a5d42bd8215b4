import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from whoosh.fields import TEXT, Schema
from whoosh.index import create_in

from csm_search import search_words
from csm_whoosh import analyzer


@pytest.fixture(scope="module")
def manual(site):
    texts = [
        "表計算を学ぶ",
        "表を見て税を計算する",
        "文書を印刷する",
        "サーバーの Batteries",
        "Café と C++",
        "データ",
    ]
    return site(texts, spelling=True)


def test_a_compound_ranks_its_own_document_first(manual):
    assert manual.ids("表計算", expand=False) == manual.ids("表計算") == [0, 1]


@pytest.mark.parametrize("text", ["印刷", "印刷？", "「印刷」", "印刷したい"])
@pytest.mark.parametrize("expand", [False, True])
def test_punctuation_and_endings_do_not_change_the_hits(manual, text, expand):
    assert manual.ids(text, expand=expand) == [2]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ｻｰﾊﾞ battery", [3]),
        ("c++", [4]),
        ("ＢＡＴ*", [3]),
        ("café*", [4]),
        ("デー*", [5]),
        ("[Bat TO Bau]", [3]),
        ('"税を計算"', [1]),
        ('"計算の税"', []),
    ],
)
def test_variants_wildcards_ranges_and_phrases(manual, text, expected):
    assert manual.ids(text, expand=False) == expected


def test_spelling_suggestions_are_words_and_not_stems(manual):
    with manual.whoosh.searcher() as searcher:
        assert searcher.suggest("body", "bateries") == ["batteries"]


@given(st.text(st.sampled_from("㈱山のﾃﾞｰﾀ保存 Ａb。\n\0"), max_size=30))
def test_tokens_have_the_librarys_keys_and_offsets(text):
    tokens = analyzer()(text, positions=True, chars=True, start_pos=2, start_char=5)
    assert [(t.text, t.pos, t.startchar, t.endchar) for t in tokens] == [
        (word.key, place + 2, word.start + 5, word.end + 5) for place, word in enumerate(search_words(text))
    ]


def test_escaped_text_gives_the_plain_texts_words_at_its_own_offsets():
    text = "&quot;AT&amp;T&quot; caf&#xe9; &lt;寺&gt;"
    found = [(t.text, text[t.startchar : t.endchar]) for t in analyzer(escaped=True)(text)]
    assert found == [("at&t", "AT&amp;T"), ("cafe", "caf&#xe9;"), ("寺", "寺")]


def test_a_schema_reopens_in_a_new_process(tmp_path):
    with create_in(tmp_path, Schema(body=TEXT(analyzer=analyzer(), stored=True))).writer() as writer:
        writer.add_document(body="サーバーを設定する")
    script = (
        "import sys; from whoosh.index import open_dir;"
        "print(len(open_dir(sys.argv[1]).searcher().find('body', 'サーバの設定')))"
    )
    assert subprocess.check_output([sys.executable, "-c", script, tmp_path], text=True) == "1\n"
