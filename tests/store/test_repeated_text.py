import random

import pytest

from csm_search import Document, Index
from tests.corpus import documents, everything, random_history, random_text

PROMOTION = "Order the festival lantern from our harbour shop."
SHARED = [
    PROMOTION,
    "Read more",
    "写真は港の市場で記者が撮影した。",
    "Posted on 3 May by the harbour desk editor.",
]
TOPICS = ["kettle", "bridge", "garden", "river", "stone", "train", "salt", "lamp"]


@pytest.fixture
def index(tmp_path):
    index = Index(tmp_path, create=True)
    index.add(documents(*(f"All about the {topic}. {PROMOTION}" for topic in TOPICS), "A bus."))
    return index


def test_a_repeated_sentence_counts_once_and_search_still_finds_every_page(index):
    assert index.why("lantern", "shop").both == 1
    assert len(index.search("lantern", 99)) == len(TOPICS)
    stats = index.stats()
    assert (stats.repeated, [(r.text, r.documents) for r in stats.most_repeated]) == (7, [(PROMOTION, 8)])


def test_it_counts_once_whichever_documents_remain(index):
    for name in index.ids()[:7]:
        index.remove([name])
        assert index.why("lantern", "shop").both == 1
    assert (index.stats().repeated, index.check().faults) == (0, ())


def test_plain_counts_take_every_copy_and_survive_a_rebuild(index):
    index.set_plain_counts(True)
    index.rebuild()
    assert (index.why("lantern", "shop").both, index.stats().repeated, index.stats().plain_counts) == (
        8,
        0,
        True,
    )
    index.set_plain_counts(False)
    assert index.why("lantern", "shop").both == 1


def test_a_template_with_another_number_or_date_is_the_same_sentence(tmp_path):
    index = Index(tmp_path, create=True)
    days = ["3 May", "14 June", "2 April"]
    index.add(documents(*(f"The harbour editor wrote this column on {day}." for day in days), "A bus."))
    assert index.why("editor", "column").both == 1


def test_copies_of_an_article_count_as_one(tmp_path):
    index = Index(tmp_path, create=True)
    text = "The grey heron hunts small fish in the marsh. Tall reeds hide the large nest of the heron."
    index.add([*documents(text, text, text), Document("other", "A bus.")])
    assert index.why("heron", "marsh").both == index.why("marsh", "nest").both == 1


def test_counting_a_document_again_keeps_its_source_and_descriptions(tmp_path):
    index = Index(tmp_path, create=True)
    given = [
        Document(topic, PROMOTION, descriptions=((topic, f"A {topic} is a device."),)) for topic in TOPICS
    ]
    for document in given:
        index.add([document], source=document.id)
    assert [index.ids(topic) for topic in TOPICS] == [[topic] for topic in TOPICS]
    assert [index.document(topic) for topic in TOPICS] == given
    assert (index.headwords(), index.check().faults) == (tuple(sorted(TOPICS)), ())


@pytest.mark.parametrize("seed", range(4))
def test_any_history_of_repeated_text_equals_a_fresh_build(tmp_path, seed):
    def text(draw):
        return "\n".join([random_text(draw), *draw.sample(SHARED, draw.randint(0, 3))])

    index = Index(tmp_path / "grown", create=True)
    for step, live in enumerate(random_history(index, random.Random(seed), text, str, 45), 1):
        if step % 15 == 0:
            fresh = Index(tmp_path / str(step), create=True)
            fresh.add(Document(name, text) for name, text in sorted(live.items()))
            assert index.stats().repeated > 0 and index.check().faults == ()
            assert everything(index) == everything(fresh)


@pytest.mark.parametrize("seed", range(4))
def test_a_filter_gives_what_an_index_of_its_documents_alone_would(tmp_path, seed):
    draw = random.Random(seed)
    texts = ["\n".join([random_text(draw), *draw.sample(SHARED, 2)]) for _ in range(12)]
    given = [
        Document(
            f"{version}/{n}", text + draw.choice(["", "\ntea"]), TOPICS[n % 2], fields={"version": version}
        )
        for n, text in enumerate(texts)
        for version in "abc"
    ]
    index, alone = Index(tmp_path / "all", create=True), Index(tmp_path / "alone", create=True)
    index.add(given)
    alone.add(given[1::3])
    view = index.within(where={"version": "b"})
    assert everything(view)[2:] == everything(alone)[2:]
    mine, theirs = view.stats(), alone.stats()
    assert (mine.sentences, mine.repeated, mine.fields) == (theirs.sentences, theirs.repeated, theirs.fields)
    assert mine.most_repeated == ()


@pytest.mark.parametrize("seed", range(3))
def test_a_filter_that_leaves_few_documents_out_gives_the_same_too(tmp_path, seed):
    draw = random.Random(seed)
    given = [Document(str(n), "\n".join([random_text(draw), *draw.sample(SHARED, 2)])) for n in range(30)]
    index, alone = Index(tmp_path / "all", create=True), Index(tmp_path / "alone", create=True)
    index.add(given)
    for start in range(0, len(given), 6):  # each document is left out once
        kept = given[:start] + given[start + 6 :]
        alone.add(kept, source="kept")
        assert everything(index.within(ids=[document.id for document in kept]))[2:] == everything(alone)[2:]
