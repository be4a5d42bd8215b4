import csv
import gzip
import io
import json
from dataclasses import replace
from graphlib import TopologicalSorter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rdflib import RDF, SKOS, Graph

from csm_search import Document, InputError
from csm_web import Entry, ExportSettings, Offer, entries, export_csv, export_skos, export_static


def static_terms(folder):
    shards = (json.loads(file.read_bytes())["terms"] for file in folder.glob("csm-terms-*.json"))
    records = {spelling: record for shard in shards for spelling, record in shard.items() if record}
    return {
        name: (records[found] if isinstance(found, str) else found)[:3] for name, found in records.items()
    }


def rows_of(found):
    export_csv(found, file := io.BytesIO())
    return list(csv.DictReader(io.StringIO(file.getvalue().decode("utf-8-sig"), newline="")))


def graph_of(found, **options):
    export_skos(found, file := io.BytesIO(), **options)
    return Graph().parse(data=file.getvalue(), format="turtle")


def labelled_pairs(graph, relation):
    return {
        tuple(str(graph.value(concept, SKOS.prefLabel)) for concept in pair)
        for pair in graph.subject_objects(relation)
    }


def chain(size):
    def offers(n):
        return tuple(Offer("related", f"語{(n + i) % size}", f"語{(n + i) % size}", 0.5) for i in (1, 2))

    return [Entry(f"語{n}", (f"語{n}",), 1, offers(n)) for n in range(size)]


def test_the_static_export_holds_what_the_index_answers(index, tmp_path):
    export_static(entries(index), tmp_path / "out")
    terms = static_terms(tmp_path / "out")
    for term in ("tea", "茶", "ペルシャ猫", "哺乳類"):
        asked = (index.related, index.broader, index.narrower)
        assert terms[term] == [[found.term for found in ask(term)] for ask in asked]


def test_every_export_honours_pins_and_blocks(index, tmp_path):
    index.pin("tea", "samovar")
    index.block("tea", "cup")
    index.block("lemon")
    index.block("哺乳類")
    found = list(entries(index))
    export_static(found, tmp_path / "out")
    graph = graph_of(found)
    for pairs in (
        {
            (term, other)
            for term, lists in static_terms(tmp_path / "out").items()
            for kind in lists
            for other in kind
        },
        {(row["term"], row["other"]) for row in rows_of(found)},
        labelled_pairs(graph, SKOS.related) | labelled_pairs(graph, SKOS.broader),
    ):
        assert {("tea", "samovar"), ("samovar", "tea"), ("kettle", "cup")} <= pairs
        assert not {("tea", "cup"), ("cup", "tea")} & pairs
        assert not {"lemon", "哺乳類"} & {term for pair in pairs for term in pair}


def test_an_export_honours_a_block_on_a_listed_term_that_ends_in_punctuation(index):
    def named():
        return {row[column] for row in rows_of(entries(index)) for column in ("term", "other")}

    index.add(Document(f"portal{n}", "Yahoo! portal, mail") for n in range(2))
    index.set_term_list(["Yahoo!"])
    index.describe([("Yahoo!", "A kind of portal."), ("portal", "A kind of website.")])
    index.pin("Yahoo!", "directory")
    assert "Yahoo!" in named()
    index.block("Yahoo!")
    assert "Yahoo!" not in named()


def test_a_pinned_term_that_a_pattern_blocks_is_in_no_export(index):
    index.pin("tea", "samovar")
    index.block_pattern("samo*")
    assert "samovar" not in {entry.term for entry in entries(index)}


def test_rare_terms_are_left_out_unless_offered(index):
    terms = {entry.term for entry in entries(index, ExportSettings(min_documents=4))}
    assert {"tea", "saucer"} <= terms
    assert "bus" not in terms


def test_a_word_that_only_stands_in_longer_terms_can_be_looked_up(index):
    index.add(Document(f"library{n}", "市立図書館の蔵書") for n in range(2))
    assert "図書" not in {entry.term for entry in entries(index)}
    assert "図書" in {entry.term for entry in entries(index, ExportSettings(parts=True)) if entry.offers}


def test_entries_that_define_each_other_make_no_cycle(index):
    ring = ["widget", "gadget", "gizmo"]
    index.describe([(ring[n - 1], f"A kind of {ring[n]}.") for n in range(3)])
    above = {}
    for narrow, broad in labelled_pairs(graph_of(entries(index)), SKOS.broader):
        above.setdefault(narrow, set()).add(broad)
    assert set(ring) <= set(TopologicalSorter(above).static_order())


def test_skos_never_calls_a_broader_term_related(index):
    index.pin("ペルシャ猫", "ネコ")
    graph = graph_of(entries(index), base="https://example.org/terms")
    assert ("ペルシャ猫", "ネコ") in labelled_pairs(graph, SKOS.broader) - labelled_pairs(graph, SKOS.related)
    assert ("ネコ", "ペルシャ猫") in labelled_pairs(graph, SKOS.narrower)
    assert all(
        str(c).startswith("https://example.org/terms/") for c in graph.subjects(RDF.type, SKOS.Concept)
    )


def test_a_base_that_would_break_the_turtle_is_refused():
    with pytest.raises(InputError, match="absolute IRI"):
        graph_of([], base="https://example.org/a> <b")


@settings(max_examples=40)
@given(st.text(min_size=1) | st.text("\"'\\\n\r\t=<>. a茶", min_size=1))
def test_any_term_stays_text_in_turtle_and_csv(term):
    found = [Entry("k", ("tea",), 1, (Offer("related", term, term, 1.0),)), Entry(term, (term,), 1)]
    assert labelled_pairs(graph_of(found), SKOS.related) == {("tea", term)}
    [row] = rows_of(found)
    assert row["other"] in (term, f"'{term}")
    assert not row["other"].lstrip().startswith(("=", "+", "-", "@"))


def test_a_term_that_looks_like_a_formula_stays_text(index):
    index.pin("tea", "=SUM(A1)")
    cells = {row[column] for row in rows_of(entries(index)) for column in ("term", "other")}
    assert "'=SUM(A1)" in cells
    assert "=SUM(A1)" not in cells


def test_the_script_and_a_look_up_stay_small(tmp_path):
    written = export_static(chain(3_000), tmp_path)
    sizes = sorted(file.stat().st_size for file in tmp_path.glob("*.json"))
    assert written.terms == len(static_terms(tmp_path)) == 3_000
    # Two words read the manifest and up to five shards.
    assert sizes[0] + sum(sizes[-5:]) < 20_000 < sum(sizes)
    assert len(gzip.compress((tmp_path / "csm-related.js").read_bytes())) < 7_000


def test_a_static_export_replaces_its_earlier_output_and_nothing_else(tmp_path):
    (tmp_path / "index.json").write_text("mine")
    export_static(chain(1_000), tmp_path)
    export_static(chain(3), tmp_path)
    names = {"index.json", "csm-related.js", "csm-terms.json", "csm-terms-1-0.json"}
    assert {file.name for file in tmp_path.iterdir()} == names
    assert (tmp_path / "index.json").read_text() == "mine"


def test_only_the_shard_that_changed_is_written_again(tmp_path):
    export_static(found := chain(1_000), tmp_path)
    before = {file: file.stat().st_ino for file in tmp_path.iterdir()}
    found[7] = replace(found[7], offers=found[7].offers[:1])
    export_static(found, tmp_path)
    [changed] = [file for file in tmp_path.iterdir() if file.stat().st_ino != before[file]]
    assert '"語7":[["語8"],' in changed.read_text(encoding="utf-8")


def test_one_huge_record_does_not_multiply_the_files(tmp_path):
    huge = Entry("big", ("big",), 1, pages=(("Big", "/" + "x" * 20_000),))
    assert export_static([*chain(300), huge], tmp_path).files < 100


def test_records_with_pages_do_not_multiply_the_files(tmp_path):
    pages = (("長い見出し" * 8, "/articles/1/"),) * 5
    assert export_static([replace(entry, pages=pages) for entry in chain(2_000)], tmp_path).files < 300


def test_a_terms_pages_hold_the_whole_term_and_a_term_without_any_is_not_offered(index):
    texts = {
        "whole": "市立図書館は月曜に休む。",
        "apart": "市立の図書の館。",
        "also": "市立図書館の本を借りる。",
    }
    index.add(Document(name, text, name.title(), f"/{name}") for name, text in texts.items())
    index.pin("tea", "市立図書館")
    index.pin("tea", "samovar")
    found = {entry.term: entry for entry in entries(index, ExportSettings(pages=5))}
    assert sorted(found["市立図書館"].pages) == [("Also", "/also"), ("Whole", "/whole")]
    offered = {offer.term for offer in found["tea"].offers}
    assert "市立図書館" in offered
    assert "samovar" not in offered


def test_a_terms_pages_come_in_the_order_of_a_search_for_it(index):
    texts = ["yak, wool", "yak, fox", "yak, hay, wool", "yak, herd"]
    index.add(Document(f"yak{n}", text, f"Page {n}", f"/{n}") for n, text in enumerate(texts))
    (entry,) = (entry for entry in entries(index, ExportSettings(pages=5)) if entry.term == "yak")
    assert entry.pages == tuple((hit.title, hit.url) for hit in index.search("yak"))


def test_a_file_of_the_owners_under_one_of_our_names_stops_the_export(tmp_path):
    (tmp_path / "csm-terms.json").write_text("mine")
    with pytest.raises(InputError, match="not from an earlier export"):
        export_static(chain(3), tmp_path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]
