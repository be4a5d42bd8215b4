import csv
import json
import math
from statistics import fmean

import pytest
import pytrec_eval
from scipy import stats

from csm_search import Document, Index, InputError, SearchSettings
from csm_search.evaluation import Collection, ExperimentSettings, evaluate_retrieval, read_collection, save


@pytest.fixture(scope="module")
def report(beir):
    return evaluate_retrieval(beir)


@pytest.fixture(scope="module")
def saved(report, tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")
    save(report, folder)
    return folder


def test_expansion_beats_bm25_where_relevant_documents_lack_the_query(report):
    assert report["csm"].map > report["bm25"].map
    assert report["csm"].gain == pytest.approx(report["csm"].map / report["bm25"].map - 1)
    assert (report["csm"].helped, report["csm"].hurt) == (3, 0)


def test_gaps_in_the_collection_are_reported_and_no_hits_count_as_zero(report):
    summary = report.summary
    assert (summary.queries, summary.unjudged_queries, summary.queries_without_topic) == (4, ("5",), ("9",))
    assert summary.missing_documents == ("gone",)
    assert report["bm25"].without_hits == 1
    assert set(report.runs["bm25"]["4"].figures.values()) == {0}


def test_metrics_equal_trec_evals_on_the_saved_files(report, saved):
    qrels = pytrec_eval.parse_qrel((saved / "qrels.txt").read_text().splitlines())
    evaluator = pytrec_eval.RelevanceEvaluator(qrels, {"map", "ndcg_cut.10", "P.10", "recall.1000"})
    for row in report.summary.rows:
        lines = (saved / "runs" / f"{row.system}.run").read_text().splitlines()
        figures = evaluator.evaluate(pytrec_eval.parse_run(lines))
        means = [
            fmean(figures.get(query, {}).get(measure, 0) for query in qrels)
            for measure in ("map", "ndcg_cut_10", "P_10", "recall_1000")
        ]
        assert [row.map, row.ndcg_10, row.p_10, row.recall] == pytest.approx(means, abs=1e-12)


def test_p_is_the_paired_t_tests_with_holms_correction(beir):
    report = evaluate_retrieval(beir, systems=["bo1", "csm"])
    ap = {name: [answer.figures["AP"] for answer in run.values()] for name, run in report.runs.items()}
    low, high = sorted(stats.ttest_rel(ap[name], ap["bm25"]).pvalue for name in ("bo1", "csm"))
    assert sorted([report["bo1"].p, report["csm"].p]) == pytest.approx([2 * low, max(2 * low, high)])


def test_the_trec_layout_gives_the_same_run_files(saved, trec, tmp_path):
    save(evaluate_retrieval(trec), tmp_path / "again")
    for file in [*saved.glob("runs/*"), *saved.glob("expansions/*"), saved / "table.md"]:
        assert (tmp_path / "again" / file.relative_to(saved)).read_bytes() == file.read_bytes()


def test_everything_is_kept(report, saved):
    first = json.loads((saved / "expansions/csm.jsonl").read_text("utf-8").splitlines()[0])
    assert (first["query"], first["typed"]) == ("tea", {"tea": 1})
    assert ("kettle", "csm") in [(term["term"], term["origin"]) for term in first["added"]]
    record = json.loads((saved / "settings.json").read_text())
    assert record["settings"]["rm3"]["documents"] == 10
    assert {"csm-search", "ir-measures", "python"} <= set(record["versions"])
    rows = list(csv.DictReader((saved / "table.csv").read_text().splitlines()))
    assert float(rows[0]["MAP"]) == report["bm25"].map
    assert "csm: 3 helped, 0 hurt" in (saved / "gains.svg").read_text("utf-8")


def test_saving_replaces_earlier_results_and_nothing_else(beir, tmp_path):
    save(evaluate_retrieval(beir, systems=["bo1"]), tmp_path / "out")
    (tmp_path / "out/runs/mine.run").write_text("mine")
    plain = evaluate_retrieval(beir, systems=[])
    save(plain, tmp_path / "out")
    assert sorted(file.name for file in tmp_path.glob("out/runs/*")) == ["bm25.run", "mine.run"]
    with pytest.raises(InputError, match="new or empty folder"):
        save(plain, beir)


def test_a_users_own_expansion_joins_the_comparison(beir, tmp_path):
    own = {
        "=list|1/a": lambda index, query: {"Kettles": 0.5} if query == "tea" else {},
        "same": lambda index, query: index.expand(query),
        "none": SearchSettings(terms=0),
    }
    report = evaluate_retrieval(beir, systems=["csm"], own=own)
    assert report["=list|1/a"].helped == 1
    assert (report["same"].map, report["none"].map) == (report["csm"].map, report["bm25"].map)
    save(report, tmp_path)
    assert (tmp_path / "runs/=list%7C1%2Fa.run").exists()
    assert "\n'=list|1/a," in report.table().csv()
    assert "| =list\\|1/a |" in report.table().markdown()


@pytest.mark.parametrize("given", [["kettle"], {"kettle": math.nan}, None])
def test_a_wrong_result_of_a_users_function_is_named(beir, given):
    with pytest.raises(InputError, match="query '1': mine"):
        evaluate_retrieval(beir, systems=[], own={"mine": lambda index, query: given})


def test_qrels_that_match_nothing_are_an_error(trec):
    (trec / "qrels.txt").write_text("q1 0 1-1 1\n")
    with pytest.raises(InputError, match=r"no query id matches.*'q1'.*'001'"):
        evaluate_retrieval(trec)
    (trec / "qrels.txt").write_text("1 0 doc1 1\n")
    with pytest.raises(InputError, match=r"no relevant document.*'doc1'.*'1-0'"):
        evaluate_retrieval(trec)


def test_a_damaged_corpus_stops_the_experiment(trec):
    with (trec / "docs.trec").open("a") as file:
        file.write("<DOC>\n")
    with pytest.raises(InputError, match=r"docs\.trec, line 181"):
        evaluate_retrieval(trec)


def test_the_split_chooses_the_qrels(beir):
    assert read_collection(beir, split="train").judgments.keys() == {"1"}
    with pytest.raises(InputError, match=r"no qrels files for the split 'dev'.*train\.tsv"):
        read_collection(beir, split="dev")


def test_rm3_and_bo1_give_the_weights_of_their_formulas(tmp_path):
    index = Index(tmp_path / "index", create=True)
    texts = ["tea, cup, cup, pot", "tea, cup, milk, jam", *["bus, road, car, van"] * 18]
    index.add(Document(str(number), text) for number, text in enumerate(texts))
    data = Collection("small", (), {"q": "tea"}, {"q": {"0": 1}})
    runs = evaluate_retrieval(data, systems=["rm3", "bo1"], index=index).runs
    rm3, bo1 = ({term.key: term.weight for term in runs[name]["q"].added} for name in ("rm3", "bo1"))
    assert runs["rm3"]["q"].typed == {"tea": 0.5}
    assert rm3 == pytest.approx({"cup": 3 / 16, "tea": 2 / 16, "pot": 1 / 16, "milk": 1 / 16, "jam": 1 / 16})
    tea, cup = (tf * math.log2((20 + tf) / tf) + math.log2(1 + tf / 20) for tf in (2, 3))
    assert bo1 == pytest.approx({"cup": 1, "tea": tea / cup})


def test_the_command_prints_the_librarys_table_with_overrides(cli, beir):
    changes = {"depth": 5, "k1": 0.5, "rm3.terms": 2}
    options = [f"--set={name}={value}" for name, value in changes.items()]
    run = cli("eval", "retrieval", beir, "--systems", "rm3", "--format", "markdown", *options)
    settings = ExperimentSettings().changed(changes)
    assert (settings.depth, settings.search.k1, settings.rm3.terms) == (5, 0.5, 2)
    assert run.out == evaluate_retrieval(beir, systems=["rm3"], settings=settings).table().markdown()
    assert "Searching" in run.err
    assert "not in the corpus, counted as not found: 1 (gone)" in run.err


def test_the_command_takes_a_glossary_and_separate_files(cli, trec, tmp_path):
    (tmp_path / "glossary.csv").write_text("headword,text\n本堂,本堂は寺院の一種である。\n", "utf-8")
    files = [
        "--documents",
        trec / "docs.trec",
        "--topics",
        trec / "topics.txt",
        "--qrels",
        trec / "qrels.txt",
    ]
    run = cli(
        "eval", "retrieval", *files, "--glossary", "glossary.csv", "--systems", "hierarchy-only", "--json"
    )
    assert run.json["rows"][1]["helped"] == 1


def test_a_pages_id_is_its_path_below_the_documents_folder(tmp_path):
    (tmp_path / "docs/bus").mkdir(parents=True)
    files = {"docs/a.txt": "tea", "docs/bus/a.txt": "bus", "topics": "1 tea\n2 bus"}
    for name, text in (files | {"qrels": "1 0 a.txt 1\n2 0 bus/a.txt 1"}).items():
        (tmp_path / name).write_text(text)
    assert evaluate_retrieval(tmp_path, systems=[])["bm25"].map == 1


def test_the_command_measures_a_sites_own_index_with_its_pins(cli, tmp_path):
    with Index(tmp_path / "site", create=True) as index:
        index.add([Document("a", "car"), Document("b", "automobile")])
        index.pin("car", "automobile")
    (tmp_path / "topics").write_text("1\tcar\n")
    (tmp_path / "qrels").write_text("1 0 a 1\n1 0 b 1\n")
    run = cli(
        "eval", "retrieval", "--index=site", "--topics=topics", "--qrels=qrels", "--systems=csm", "--json"
    )
    assert [row["map"] for row in run.json["rows"]] == [0.5, 1]
    with pytest.raises(InputError, match="no documents"):
        evaluate_retrieval(tmp_path)
