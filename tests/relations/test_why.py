from csm_search import Index
from tests.corpus import documents


def test_a_term_is_quoted_even_in_a_spelling_that_the_index_has_not_recorded(tmp_path):
    index = Index(tmp_path, create=True)
    index.add(documents("図書館へ行く。" + "山がある。" * 50 + "すぐにわかった。", "駅と線路"))
    (passage,) = index.why("分かる", "図書館").passages
    assert [passage.text[start:end] for start, end in passage.marks] == ["図書館", "わかっ"]
