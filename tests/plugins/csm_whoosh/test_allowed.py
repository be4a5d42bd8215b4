"""Only staff documents link the merger to Globex, so no search that leaves them out may show the link."""

from datetime import datetime

import pytest
from whoosh.collectors import WrappingCollector
from whoosh.fields import ID, KEYWORD, TEXT, Schema
from whoosh.filedb.filestore import RamStorage
from whoosh.qparser import OrGroup, QueryParser
from whoosh.query import And, AndNot, ConstantScoreQuery, Term

from csm_whoosh import ExpansionPlugin, Highlighter, added_terms, interpretation

PUBLIC, STAFF = Term("tag", "public"), Term("tag", "staff")
MEMOS = [
    f"Confidential: {text}" for text in ("a merger with Globex", "Globex likes the merger", "Globex merger")
]
NEWS = [
    "The merger needs a vote",
    "Vote on any merger",
    "A vote, a merger",
    "Globex sells paint",
    "Vote today",
]
NEWS += [f"bus stop {number}" for number in range(20)]


@pytest.fixture(scope="module")
def firm(site):
    return site(
        [{"body": text, "tag": "staff", "day": datetime(2020, 1, 1)} for text in MEMOS],
        [{"body": text, "tag": "public", "day": datetime(2024, 1, 1)} for text in NEWS],
    )


def parsed(firm, text="merger", **plugin):
    return firm.parser(group=OrGroup, plugin=plugin).parse(text)


def shown(firm, query, **search):
    """The added terms and the excerpts, in lower case."""
    with firm.whoosh.searcher() as searcher:
        results = searcher.search(query, limit=None, **search)
        results.highlighter = Highlighter(max_added=50)
        excerpts = [hit.highlights("body") for hit in results if int(hit["id"]) >= len(MEMOS)]
        return " ".join([*(term.term for term in added_terms(results)), *excerpts]).lower()


def assert_public(text):
    assert "globex" not in text
    assert ">vote</b> today" in text


def test_a_search_that_may_see_everything_learns_from_everything(firm):
    assert ">globex</b> sells" in shown(firm, parsed(firm))


@pytest.mark.parametrize(
    "text",
    [
        "merger AND tag:public",
        "merger AND NOT tag:staff",
        "merger ANDNOT confidential",
        "merger AND day:[2023 TO 2025]",
        "(merger AND tag:public) OR (merger AND tag:press)",
    ],
)
def test_the_querys_own_constraints_hold(firm, text):
    assert_public(shown(firm, parsed(firm, text)))


@pytest.mark.parametrize(
    "combine", [lambda q: And([PUBLIC, q]), lambda q: q & PUBLIC, lambda q: AndNot(q, STAFF)]
)
def test_constraints_around_the_query_hold(firm, combine):
    assert_public(shown(firm, combine(parsed(firm))))


def test_a_filter_or_mask_holds_whoever_ran_the_query_before(firm):
    query = parsed(firm)
    with firm.whoosh.searcher() as searcher:
        for search in (
            {"filter": PUBLIC},
            {"mask": STAFF},
            {"filter": set(searcher.docs_for_query(PUBLIC))},
            {"mask": searcher.search(STAFF, limit=1)},
            {"filter": PUBLIC, "terms": True, "sortedby": "day"},
        ):
            assert_public(shown(firm, searcher.search(query).q, **search))
            assert_public(shown(firm, query, **search))


@pytest.mark.parametrize("scope", [{"where": {"tag": "public"}}, {"since": "2023-01-01"}])
def test_the_plugins_own_scope_holds(firm, scope):
    assert_public(shown(firm, parsed(firm, **scope)))


def test_a_slip_is_not_understood_as_a_word_that_only_staff_documents_hold(firm):
    query = parsed(firm, "confidentail")
    with firm.whoosh.searcher() as searcher:
        assert interpretation(searcher.search(query)).text.lower() == "confidential"
        assert interpretation(searcher.search(query, filter=PUBLIC)) is None


def test_nothing_is_learnt_where_the_constraints_cannot_be_read(firm):
    class OwnCollector(WrappingCollector):
        pass

    query = parsed(firm)
    assert added_terms(query) == ()
    assert firm.added(ConstantScoreQuery(query)) == ()
    with firm.whoosh.searcher() as searcher:
        collector = OwnCollector(searcher.collector())
        searcher.search_with_collector(query, collector)
        assert added_terms(collector.results()) == ()


def test_a_misspelt_field_or_keyword_is_named(firm, caplog):
    assert firm.added(parsed(firm, where={"tga": "public"})) == ()
    assert "no document has the field 'tga'" in caplog.text
    with pytest.raises(TypeError, match="'sinse'"):
        parsed(firm, sinse="2023-01-01")


def test_a_filtered_search_needs_ids_that_only_allowed_documents_have(firm, caplog):
    ix = RamStorage().create_index(Schema(key=ID(stored=True), body=TEXT, tag=KEYWORD), indexname="shared")
    with ix.writer() as writer:
        for number, text in enumerate(MEMOS + NEWS):
            writer.add_document(key=str(number), body=text, tag="public")
        for number in range(len(MEMOS)):
            writer.add_document(key=str(number), tag="staff")

    def learnt(**options):
        parser = QueryParser("body", ix.schema)
        parser.add_plugin(ExpansionPlugin(firm.index, "body", **options))
        return [
            term.term.lower()
            for term in added_terms(ix.searcher().search(parser.parse("merger"), filter=PUBLIC))
        ]

    assert learnt() == []
    assert "Give id_field" in caplog.text
    assert "vote" in learnt(id_field="key")
    assert "globex" not in learnt(id_field="key")
