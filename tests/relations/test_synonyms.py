import io
import json
import random

import pytest

from csm_search import Document, Index
from csm_web import export_meilisearch, export_solr
from tests.corpus import documents

TEXTS = (
    "The Food and Agriculture Organization (FAO) met. The FAO is in Rome.",
    "We measured the ECG (electrocardiogram) twice.",
    "厚生労働省(以下、厚労省)が発表した。",
    "国際通貨基金(IMF)の報告。",
    "会合を開いた国際通貨基金(IMF)。",
    "新しいKindle(キンドル)が出た。",
    "デジタルカメラを買う。デジカメで撮る。",
    "デジカメは軽い。デジタルカメラが好きだ。",
    "ホテルに泊まる。サーバーを置く。",
    "ホテルを探す。サーバを止める。",
    "The hotel has a lobby.",
    "A hotel by the sea.",
    # Strongly related, and no synonyms.
    "香川真司(BVB)が得点した。輸出と輸入。バレーの試合。",
    "得点者は香川真司(BVB)。輸入と輸出。バレーの選手。",
    "大河ドラマ(NHK)を見る。ボレーを打つ。",
    "紅白歌合戦(NHK)を見る。",
    "今年の紅白歌合戦(NHK)。大河ドラマ(NHK)も。",
    "The standard library (Rust) and a computer aided test (CAT).",
    "The cat sleeps. Exports and imports rose for days.",
    "A cat eats. Imports and exports fell in a day.",
    *(f"{word}の話" for word in "駅川橋山海空森村町道"),
)
GROUPS = {
    frozenset(group.split("="))
    for group in (
        "FAO=Food and Agriculture Organization",
        "ECG=electrocardiogram",
        "厚労省=厚生労働省",
        "IMF=国際通貨基金",
        "Kindle=キンドル",
        "デジカメ=デジタルカメラ",
        "hotel=ホテル",
        "サーバー=サーバ",
    )
}


@pytest.fixture
def index(tmp_path):
    index = Index(tmp_path / "index", create=True)
    index.add(documents(*TEXTS))
    return index


def groups(index):
    return {frozenset(group.terms) for group in index.synonym_groups()}


def test_names_for_one_thing_are_learnt_and_related_things_are_not(index):
    assert groups(index) == GROUPS
    for group in GROUPS:
        for term in group:
            assert {synonym.term for synonym in index.synonyms(term)} == group - {term}


def test_each_has_its_kind_and_evidence(index):
    [fund], [hotel], [camera] = map(index.synonyms, ("imf", "hotels", "デジカメ"))
    assert (fund.kind, fund.documents, fund.evidence) == ("bracket", 2, "国際通貨基金 (IMF)")
    assert (hotel.kind, camera.kind) == ("loanword", "abbreviation")


def test_an_acronym_with_two_meanings_does_not_join_them(index):
    index.add([Document("x", "The Fleet Air Office (FAO) closed.")])
    assert len(index.synonyms("FAO")) == 2
    assert [synonym.term for synonym in index.synonyms("Fleet Air Office")] == ["FAO"]
    assert groups(index) == GROUPS | {frozenset(("FAO", "Fleet Air Office"))}


def test_the_owner_adds_and_forbids_synonyms(index):
    index.add_synonym("inn", "hotel")
    index.block("デジカメ", "デジタルカメラ")
    index.block("ECG")
    index.block_pattern("*労働*")
    assert [(s.term, s.kind) for s in index.synonyms("hotel")] == [("inn", "owner"), ("ホテル", "loanword")]
    assert groups(index) - GROUPS == {frozenset(("inn", "hotel"))}
    assert {min(group) for group in GROUPS - groups(index)} == {"デジカメ", "ECG", "厚労省"}
    assert [synonym.term for synonym in index.within(ids=[]).synonyms("hotel")] == ["inn"]


@pytest.mark.parametrize("seed", range(3))
def test_any_history_and_any_scope_agree_with_a_fresh_build(tmp_path, seed):
    def answers(index):
        asked = ("こうろうしょう", "ほてる", "デジタルカメヲ", "electrocardiogam", "FAO", "ホテル", "サーバ")
        return index.synonym_groups(), [(index.interpret(text), index.synonyms(text)) for text in asked]

    rng, held = random.Random(seed), {}
    index, fresh, part = (Index(tmp_path / name, create=True) for name in "abc")
    for each in (index, fresh, part):
        each.set_plain_counts(True)  # the texts repeat
    for _ in range(5):
        new = [Document(str(n), rng.choice(TEXTS[:14])) for n in rng.sample(range(40), 12)]
        index.add(new)
        held |= {document.id: document for document in new}
        index.remove([held.pop(name).id for name in rng.sample(sorted(held), 3)])
    fresh.add(held.values())
    assert answers(index) == answers(fresh) and index.synonym_groups()
    some = rng.sample(sorted(held), len(held) // 2)
    part.add(held[name] for name in some)
    assert answers(index.within(ids=some)) == answers(part)


def test_exports_escape_what_their_formats_would_misread(tmp_path):
    index = Index(tmp_path, create=True)
    index.add_synonym("#1 a=>b", 'Smith,\nJones \\ "Co"')
    index.alias("iphoen", "アイフォン")
    export_solr(index, solr := io.BytesIO())
    assert solr.getvalue().decode().splitlines() == [
        r'\#1 a\=>b, Smith\, Jones \\ "Co"',
        "iphoen => iphoen, アイフォン",
    ]
    assert export_meilisearch(index, meilisearch := io.BytesIO()) == 3
    assert json.loads(meilisearch.getvalue()) == {
        "#1 a=>b": ['Smith, Jones \\ "Co"'],
        'Smith, Jones \\ "Co"': ["#1 a=>b"],
        "iphoen": ["アイフォン"],
    }


def test_a_bracketed_name_too_long_to_index_is_no_synonym(tmp_path):
    name = "・".join(["ヌポヌポヌポ"] * 12)
    index = Index(tmp_path, create=True)
    index.add([Document("1", f"{name}(NPN)が発表した。"), Document("2", "駅の話")])
    assert index.synonyms(name) == index.synonyms("NPN") == index.synonym_groups() == ()
