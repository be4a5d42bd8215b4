"""Each test sets two terms apart by one kind of evidence. The better one is later by key, so a tie fails."""

import random

import pytest

from csm_search import Document, Index


def filler(draw, sentences=4):
    return [", ".join(f"w{draw.randrange(400)}x" for _ in range(6)) for _ in range(sentences)]


@pytest.fixture
def site(tmp_path):
    """An index of noise, whose first documents each have some sentences more."""

    def build(extras, size=120, titles=()):
        draw, index = random.Random(0), Index(tmp_path, create=True)
        given = []
        for n in range(size):
            more = [
                f"{sentence}, only{n}x{at}"
                for at, sentence in enumerate(extras[n] if n < len(extras) else ())
            ]
            given.append(
                Document(str(n), ". ".join(filler(draw) + more), titles[n] if n < len(titles) else "")
            )
        index.add(given)
        return index

    return build


def names(terms):
    return [term.term for term in terms]


def test_a_term_in_the_same_sentences_comes_before_one_in_the_same_documents(site):
    index = site([["malaria, mosquito", "liberia"]] * 8)
    first, second = index.related("malaria", min_confidence=0)[:2]
    assert (first.term, second.term) == ("mosquito", "liberia")
    assert first.score == second.score == pytest.approx(index.similarity("malaria", "mosquito"))
    assert 1 > first.confidence > second.confidence > 0
    near, far = (index.why("malaria", term).sentences for term in ("mosquito", "liberia"))
    assert (near.both, near.only_first, near.correlation) == (8, 0, pytest.approx(1))
    assert (far.both, far.only_first, far.only_second) == (0, 8, 8) and far.correlation < 0


def test_a_specific_term_is_shown_and_a_generic_one_is_not(site):
    index = site([["malaria, mosquito, disease"]] * 8 + [["disease"]] * 100)
    assert names(index.related("malaria")) == ["mosquito"]
    assert "disease" in names(index.related("malaria", 99, min_confidence=0))


def test_a_term_that_a_title_names_comes_first(site):
    index = site([["malaria, fever, mosquito"]] * 8 + [["fever"]], titles=[""] * 9 + ["mosquito"])
    assert names(index.related("malaria"))[:2] == ["mosquito", "fever"]


def test_a_page_that_names_everything_relates_little(site):
    long_pages = [["malaria, committer", *filler(random.Random(n), 100)] for n in range(6)]
    index = site(long_pages + [["malaria, mosquito"]] * 5)
    assert names(index.related("malaria"))[0] == "mosquito"


@pytest.mark.parametrize("size", [100, 1000])
def test_noise_has_hardly_any_related_terms(site, size):
    index = site([], size)
    queries = names(index.terms(3))[:80]
    assert sum(len(index.related(query)) for query in queries) < len(queries)
    assert sum(len(index.related(query, min_confidence=0)) for query in queries) > 3 * len(queries)


def test_confidence_orders_the_list_and_the_cut_only_shortens_it(site):
    index = site([["malaria, mosquito, fever"]] * 4 + [["malaria, mosquito"]] * 8)
    whole = index.related("malaria", min_confidence=0)
    sure = [term.confidence for term in whole]
    assert sure == sorted(sure, reverse=True) and len(whole) == 10
    assert index.related("malaria", min_confidence=sure[0]) == whole[:1]
    assert index.related("malaria") == whole[: len(index.related("malaria"))] != whole


def test_phrases_around_the_query_do_not_fill_the_list(site):
    kinds = ["oak", "elm", "pine", "apple", "cherry"]
    index = site([[f"{kind} tree", "tree, forest"] for kind in kinds for _ in range(5)])
    found = names(index.related("tree", min_confidence=0))
    assert "forest" in found and sum(term.endswith(" tree") for term in found) == 3


def test_a_rare_compound_is_read_alike_by_related_and_why(site):
    index = site([["首相辞任"], *[["首相が辞任、内閣"]] * 6])
    first = index.related("首相辞任")[0]
    why = index.why("首相辞任", first.term)
    assert (first.term, first.documents, first.score) == ("内閣", why.both, pytest.approx(why.forward))
    (passage, *_) = why.passages
    assert [passage.text[start:end] for start, end in passage.marks] == ["首相", "辞任", "内閣"]


def test_the_query_with_a_common_word_is_no_new_term(site):
    index = site([["FETCH command", "FETCH cursor"]] * 8 + [["command"]] * 40)
    assert names(index.related("FETCH"))[0] == "FETCH cursor"
    assert "FETCH command" not in names(index.related("FETCH", min_confidence=0))


def test_an_adjective_and_a_noun_are_a_term_only_if_something_is_about_them(site):
    phrases = ["survey, valuable information", "survey, higher education"]
    index = site([phrases] * 8 + [["survey"]], titles=["higher education"])
    found = names(index.related("survey"))
    assert "higher education" in found and "valuable information" not in found


def test_a_common_term_counts_where_it_keeps_to_the_querys_sentences(site):
    index = site([["friend, trust", "film"]] * 12 + [["film", "trust"]] * 25)
    sure = sureness(index, "friend")
    assert sure["trust"] > 0.7 and sure["film"] < 0.3


def sureness(index, query):
    return {term.term: term.confidence for term in index.related(query, 99, min_confidence=0)}


def test_a_term_of_one_story_gives_way_to_one_of_the_query_at_large(site):
    story = [", ".join(f"cast{n}x" for n in range(start, start + 5)) for start in range(0, 30, 5)]
    sure = sureness(site([["malaria, heroine", *story]] * 6 + [["malaria, quinine"]] * 6), "malaria")
    assert sure["quinine"] > 0.8 and sure["heroine"] < 0.5


def test_a_term_that_mostly_stands_in_a_template_gives_way(tmp_path):
    draw, index = random.Random(0), Index(tmp_path, create=True)
    texts = [[f"malaria, columns, quinine, only{n}x"] for n in range(8)]
    texts += [["Read all our columns in the members' weekly paper"]] * 112
    index.add(Document(str(n), ". ".join(filler(draw) + text)) for n, text in enumerate(texts))
    sure = sureness(index, "malaria")
    assert sure["quinine"] > 0.9 and sure["quinine"] > sure["columns"] + 0.2


def test_a_term_that_the_querys_documents_repeat_comes_first(site):
    sure = sureness(site([["malaria, passing, quinine, quinine"]] * 8), "malaria")
    assert sure["quinine"] > sure["passing"] + 0.03


def test_a_single_character_needs_more_evidence(site):
    sure = sureness(site([["茶道、作、千家"]] * 4), "茶道")
    assert sure["千家"] > sure["作"] + 0.25


def test_an_inflection_of_the_query_is_no_new_term(site):
    assert names(site([["scan, scanning, planner"]] * 8).related("scan")) == ["planner"]


def test_a_clipped_word_is_not_listed_beside_the_whole_one(site):
    index = site([["server, infra, infrastructure, type_comments, type comments"]] * 8)
    assert len(index.related("server")) == 2
    assert "infra" not in names(index.related("infrastructure"))
    assert names(site([["teapot, tea"]] * 8).related("teapot")) == ["tea"]


def test_a_piece_of_a_long_name_is_not_taken_for_a_fuller_form(site):
    index = site([["映画、闇金、闇金ウシジマ"], ["映画、闇金、闇金ウシタロウ"]] * 5)
    assert "闇金ウシ" not in names(index.related("映画", min_confidence=0))


def test_the_query_in_another_script_is_only_a_translation(site):
    index = site([["カメラ、camera、レンズ"]] * 8)
    assert names(index.related("カメラ")) == ["レンズ"]
    assert names(index.related("カメラ", language="en"))[0] == "camera"


def test_a_short_line_that_many_pages_repeat_relates_nothing(tmp_path):
    draw, index = random.Random(0), Index(tmp_path, create=True)
    index.add(Document(str(n), ". ".join(filler(draw) + ["Penguins, krill"] * (n < 50))) for n in range(300))
    assert index.related("penguin") == ()


def test_a_raw_ranking_is_cut_only_on_request(site):
    index = site([["malaria, mosquito"]] * 8)
    assert len(index.related("malaria", raw=True)) == 10
    assert names(index.related("malaria", raw=True, min_confidence=0.5)) == ["mosquito"]


def test_a_small_section_of_a_large_site_shows_no_guesses(site):
    section = site([], 300).within(ids=map(str, range(30)))
    queries = names(section.terms(3))
    assert sum(len(section.related(query)) for query in queries) < len(queries)


def test_a_common_query_learns_from_the_documents_most_about_it_and_scores_over_all(site):
    about = ["malaria, mosquito, malaria, malaria"]
    index = site([about] * 300 + [["malaria, liberia"]] * 200 + [["malaria", "mosquito"]] * 9, size=900)
    first, *rest = index.related("malaria", min_confidence=0)
    assert index.related("malaria", min_documents=309) == (first,)
    assert index.related("malaria", min_documents=310) == ()
    assert (first.term, first.documents) == ("mosquito", 309) and "liberia" not in names(rest)
    assert first.score == pytest.approx(index.similarity("malaria", "mosquito"))


def test_a_rare_query_of_a_large_site_scores_over_all_its_documents(tmp_path):
    index = Index(tmp_path, create=True)
    texts = [f"malaria, mosquito, only{n}x" + ", malaria" * (n % 3) for n in range(110)] + ["mosquito"] * 5
    index.add(Document(str(n), text) for n, text in enumerate(texts + ["filler"] * 34_000))
    (term,) = index.related("malaria")
    assert (term.term, term.documents) == ("mosquito", 110)
    assert term.score == pytest.approx(index.similarity("malaria", "mosquito"))
