import datetime
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from types import SimpleNamespace
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from starlette.applications import Starlette
from starlette.routing import Mount
from starlette.testclient import TestClient

from csm_search import Document, Index, IndexNotFoundError, InputError
from csm_web import create_app

QUERIES = [
    "related",
    "search",
    "expand",
    "broader",
    "narrower",
    "why",
    "interpret",
    "synonyms",
    "tree",
    "neighbourhood",
]


def client_of(app, client="127.0.0.1"):
    """Requests stay in this process. The address only tells the application that it is on loopback."""
    return TestClient(app, base_url="http://127.0.0.1:8000", client=(client, 50000))


@pytest.fixture(scope="module")
def client(unchanged_index):
    with client_of(create_app(unchanged_index)) as client:
        yield client


@pytest.mark.parametrize(
    ("request_", "command"),
    [
        ("related?q=tea&limit=2", ["related", "tea", "--limit", 2]),
        ("search?q=kettle", ["search", "kettle"]),
        ("search?q=kettle&expand=true", ["search", "kettle", "--expand"]),
        ("expand?q=kettle", ["expand", "kettle"]),
        ("broader?q=ペルシャ猫", ["broader", "ペルシャ猫"]),
        ("narrower?q=哺乳類", ["narrower", "哺乳類"]),
        ("why?q=tea&other=cup", ["why", "tea", "cup"]),
        ("related?q=tea&min_confidence=0.01", ["related", "tea", "--min-confidence", 0.01]),
        ("similar?id=d0&limit=2", ["similar", "d0", "--limit", 2]),
    ],
)
def test_the_api_gives_the_commands_json(client, cli, unchanged_index, request_, command):
    answer = client.get(f"/api/{request_}").json()
    assert answer
    assert answer == cli(*command, "--index", unchanged_index.path, "--json").json


@pytest.mark.parametrize("name", ["related", "search", "expand", "broader", "narrower"])
def test_an_empty_or_unknown_query_gives_an_empty_list(client, name):
    assert [client.get(f"/api/{name}?q={query}").json() for query in ("", "zzzz")] == [[], []]


def test_it_says_how_a_query_is_read_and_gives_synonyms(index):
    index.alias("chai", "tea")
    index.add_synonym("cup", "mug")
    client = client_of(create_app(index))
    assert client.get("/api/interpret?q=chai").json() == {
        "typed": "chai",
        "text": "tea",
        "changes": [{"typed": "chai", "term": "tea", "kind": "alias"}],
    }
    assert [found["term"] for found in client.get("/api/synonyms?q=cup").json()] == ["mug"]


@pytest.mark.parametrize(
    ("request_", "status", "reason"),
    [
        ("related", 400, "q is missing"),
        ("why?q=tea", 400, "other is missing"),
        ("related?q=a&q=b", 400, "more than once"),
        ("related?q=%93%FA%96%7B", 400, "UTF-8"),
        ("related?q=tea&limit=-1", 400, "limit must be"),
        ("related?q=tea&limit=101", 400, "limit must be"),
        ("related?q=tea&limit=ten", 400, "limit must be"),
        pytest.param("related?q=tea&limit=" + "9" * 5000, 400, "limit must be", id="huge limit"),
        ("related?q=tea&language=fr", 400, "en or ja"),
        ("related?q=tea&min_confidence=nan", 400, "from 0 to 1"),
        ("related?q=tea&where=section", 400, "NAME=VALUE"),
        ("related?q=tea&where=section=a", 400, "no document has the field 'section'"),
        ("related?q=tea" + "&where=a=b" * 21, 400, "more than 20"),
        ("search?q=tea&since=soon", 400, "since must be a date"),
        ("similar?id=none", 400, "no document has the id"),
        ("search?q=tea&expand=maybe", 400, "true or false"),
        pytest.param("search?q=" + "茶" * 1001, 400, "1,000 characters", id="long query"),
        pytest.param("search?q=" + "a" * 30_000, 414, "bytes", id="long address"),
        ("nothing?q=tea", 404, "Not Found"),
    ],
)
def test_a_bad_request_is_refused_with_its_reason(client, request_, status, reason):
    response = client.get(f"/api/{request_}")
    assert response.status_code == status
    assert reason in response.json()["error"]


@settings(max_examples=30)
@given(st.text(max_size=40) | st.text("tea 茶の\0%&<\u3099-", max_size=12))
def test_any_text_is_answered(client, text):
    for name in QUERIES:
        assert client.get(f"/api/{name}?q={quote(text)}&other=tea&expand=1").status_code == 200


def test_nothing_can_be_written(client):
    for verb in ("POST", "PUT", "DELETE"):
        assert client.request(verb, "/api/related?q=tea").status_code == 405
        assert client.request(verb, "/api/rules?action=block&term=tea").status_code == 404


def test_a_lost_index_is_logged_and_its_path_not_sent(index, caplog):
    client = client_of(create_app(index))
    client.get("/api/related?q=tea")
    shutil.rmtree(index.path)
    response = client.get("/api/related?q=tea")
    assert response.status_code == 503
    assert index.path.name not in response.text
    assert index.path.name in caplog.text


def test_a_missing_index_is_an_error_at_start(tmp_path):
    with pytest.raises(IndexNotFoundError):
        create_app(tmp_path / "none")


@pytest.mark.parametrize(
    ("host", "allowed", "status"),
    [
        ("localhost:8000", [], 200),
        ("[::1]:8000", [], 200),
        ("rebound.example:8000", [], 400),
        ("127.0.0.1.rebound.example", [], 400),
        ("localhost.rebound.example", ["site.example"], 400),
        ("Site.Example:443", ["site.example"], 200),
        ("any.example", ["*"], 200),
    ],
)
def test_a_loopback_server_answers_only_to_its_own_names(unchanged_index, host, allowed, status):
    client = client_of(create_app(unchanged_index, allow_hosts=allowed))
    for path in ("/", "/api/related?q=tea"):
        assert client.get(path, headers={"host": host}).status_code == status


def test_a_public_server_answers_to_any_name_until_names_are_listed(index):
    def status(**options):
        return TestClient(create_app(index, **options), base_url="http://site.example").get("/").status_code

    assert (status(), status(allow_hosts=["other.example"])) == (200, 400)


def test_other_origins_are_allowed_only_by_option(index):
    def granted(origin, **options):
        response = client_of(create_app(index, **options)).get(
            "/api/related?q=tea", headers={"origin": origin}
        )
        return response.headers.get("access-control-allow-origin")

    listed = ["https://Site.example:443/"]
    assert granted("https://site.example") is None
    assert granted("https://site.example", allow_origins=listed) == "https://site.example"
    assert granted("https://other.example", allow_origins=listed) is None


@pytest.mark.parametrize(
    "options", [{"allow_origins": ["site.example"]}, {"allow_hosts": ["https://a.example"]}]
)
def test_an_origin_or_host_that_could_never_match_is_refused(index, options):
    with pytest.raises(InputError, match="as in"):
        create_app(index, **options)


def test_mounted_without_the_page_it_serves_the_api_and_the_script(index):
    client = client_of(Starlette(routes=[Mount("/csm", create_app(index.path, page=False))]))
    paths = ("api/related?q=tea", "csm-related.js", "", "api/overview")
    assert [client.get(f"/csm/{path}").status_code for path in paths] == [200, 200, 404, 404]


def test_an_unchanged_script_is_not_sent_again(client):
    tag = client.get("/csm-related.js").headers["etag"]
    assert client.get("/csm-related.js", headers={"if-none-match": tag}).status_code == 304


def test_similar_pages_are_found_by_any_spelling_of_an_address(tmp_path):
    texts = {
        "https://site.example/茶/index.html#a": "tea, kettle",
        "https://site.example/茶/index.html#b": "tea, kettle, cup",
        "/pots.html#a": "kettle, lid",
        "/pots.html#b": "kettle, cup, handle",
        "/?p=1": "bus, ticket",
        "/?p=2": "bus, ticket, driver",
        "/": "bus, timetable",
        "https://one.example/fares": "ticket, coin",
        "https://two.example/fares": "ticket, card",
    }
    index = Index(tmp_path, create=True)
    client = client_of(create_app(index))

    def similar(url):
        return [
            hit["url"]
            for hit in client.get("/api/similar", params={"url": url, "limit": 1 + ("?p" not in url)}).json()
        ]

    assert similar("/茶") == []
    index.add(Document(url, text, url=url) for url, text in texts.items())
    for url in ("/茶", "http://localhost:3000/%E8%8C%B6/?utm_source=x#top", "//site.example/茶.html"):
        assert similar(url) == ["/pots.html#b"]
    assert similar("/?p=1") == ["/?p=2"]
    assert similar("/?p=3") == similar("/fares") == []


# Kept answers


def terms(response):
    return [found["term"] for found in response.json()]


def test_an_answer_is_worked_out_once_and_sent_once(index, monkeypatch):
    client = client_of(create_app(index))
    first = client.get("/api/related?q=tea")
    monkeypatch.delattr(Index, "related")
    assert client.get("/api/related?q=tea").content == first.content
    again = client.get("/api/related?q=tea", headers={"if-none-match": f"W/{first.headers['etag']}"})
    assert (again.status_code, again.content, first.headers["cache-control"]) == (304, b"", "no-cache")


def test_no_answer_outlasts_a_change(index, tmp_path):
    client = client_of(create_app(index.path))
    held = [client.get("/api/related?q=violin")]

    def now():
        held.append(client.get("/api/related?q=violin", headers={"if-none-match": held[-1].headers["etag"]}))
        return sorted(terms(held[-1]))

    index.add([Document("new", "violin, bow, hair of horse")])
    assert now() == ["bow", "hair", "horse"]
    index.backup(tmp_path / "copy")
    index.set_term_list(["hair of horse"])  # rebuilds
    assert now() == ["bow", "hair of horse"]
    index.block("bow")
    assert now() == ["hair of horse"]
    index.path.rename(tmp_path / "old")
    (tmp_path / "copy").rename(index.path)
    assert now() == ["bow", "hair", "horse"]


def test_an_answer_that_a_commit_overtook_is_not_kept(index, tmp_path, monkeypatch):
    client, related = client_of(create_app(index.path)), Index.related
    shutil.copytree(index.path, tmp_path / "copy")
    with monkeypatch.context() as patch:
        patch.setattr(Index, "related", lambda *given, **more: index.block("cup") or related(*given, **more))
        assert "cup" not in terms(client.get("/api/related?q=tea"))
    index.path.rename(tmp_path / "old")
    (tmp_path / "copy").rename(index.path)
    assert "cup" in terms(client.get("/api/related?q=tea"))


# Filters

TODAY = datetime.date.today()
PUBLIC = [
    Document("a", "merger, news, tea", fields={"audience": "public", "tag": "old"}, date="2020-01-01"),
    Document("b", "merger, news, cake", fields={"audience": "public", "tag": "new"}, date=TODAY),
    Document("c", "merger, cake, bus", fields={"audience": "public", "tag": "new"}, date=TODAY),
    Document("d", "bus, ticket", fields={"audience": "public"}),
]
STAFF = [
    Document(
        f"staff{n}",
        f"The merger with Globex Holding Group (GHG) is near. Globex, cake, plan {n}.",
        "Globex",
        descriptions=(("Globex", "A merger of two firms."),),
        fields={"audience": "staff", "codename": "globex"},
        date=TODAY,
    )
    for n in range(3)
]


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    with Index(tmp_path_factory.mktemp("mixed"), create=True) as index:
        index.add(PUBLIC + STAFF)
        yield index


@pytest.mark.parametrize(
    ("filter_", "ids"),
    [
        ("where=tag=old", "a"),
        ("where=tag=old&where=Tag=new", "abc"),
        ("where=tag=new&where=audience=staff", ""),
        ("until=2020-01-01&since=&where=", "a"),
        ("since=90d&where=audience=public", "bc"),
    ],
)
def test_a_filter_narrows_the_answer(mixed, filter_, ids):
    found = client_of(create_app(mixed)).get(f"/api/search?q=merger&{filter_}").json()
    assert sorted(hit["id"] for hit in found) == list(ids)


def test_a_fixed_scope_answers_as_if_there_were_no_other_documents(mixed, tmp_path):
    alone = Index(tmp_path, create=True)
    alone.add(PUBLIC)
    fixed, expected = client_of(create_app(mixed, where={"audience": "public"})), client_of(create_app(alone))
    assert mixed.narrower("merger")
    requests = [f"{name}?q={q}&other=Globex&expand=1" for name in QUERIES for q in ("merger", "Globx", "GHG")]
    requests += ["overview?", "examples?", "similar?id=b", "similar?id=staff0"]
    for request in requests:
        for more in (
            "",
            "&where=audience=staff&where=audience=public",
            "&where=codename=globex",
            "&where=x=y",
        ):
            address = f"/api/{request}{more}"
            assert fixed.get(address).json() == expected.get(address).json(), address


def test_a_misspelt_fixed_scope_is_an_error_at_start(mixed):
    with pytest.raises(InputError, match="There are: audience"):
        create_app(mixed, where={"audiense": "public"})
    with pytest.raises(InputError, match="'were'"):
        create_app(mixed, were={"audience": "public"})


def test_a_scope_whose_field_has_left_the_index_shows_nothing(tmp_path):
    index = Index(tmp_path, create=True)
    index.add([PUBLIC[0], Document("secret", "merger, Globex", fields={"codename": "x"})])
    client = client_of(create_app(index, where={"audience": "public"}))
    index.remove(["a"])
    response = client.get("/api/search?q=merger")
    assert (response.status_code, "codename" in response.text) == (503, False)


def test_days_ago_move_on_while_the_server_runs(mixed, monkeypatch):
    client = client_of(create_app(mixed, since="2d"))
    assert client.get("/api/overview").json()["documents"] == 5

    class Later(datetime.date):
        today = staticmethod(lambda: TODAY + datetime.timedelta(4))

    clock = SimpleNamespace(date=Later, timedelta=datetime.timedelta)
    for module in ("csm_search.scope", "csm_web.answers"):
        monkeypatch.setattr(f"{module}.datetime", clock)
    assert client.get("/api/overview").json()["documents"] == 0


def test_slow_filters_hold_up_no_other_request_and_only_so_many_wait(mixed, monkeypatch):
    released = threading.Event()
    monkeypatch.setattr(Index, "fields", lambda *_: released.wait(20) and {"tag": {}})
    monkeypatch.setattr("csm_web.answers._MOST_FILTERED", 3)
    with client_of(create_app(mixed)) as client, ThreadPoolExecutor(4) as visitors:
        slow = [visitors.submit(client.get, f"/api/search?q=a&where=tag={n}") for n in range(4)]
        assert next(as_completed(slow)).result().status_code == 429
        assert client.get("/api/search?q=merger").json()
        assert sum(request.done() for request in slow) == 1
        released.set()
        assert sorted(request.result().status_code for request in slow) == [200, 200, 200, 429]


def test_every_endpoint_answers_under_a_filter_that_leaves_nothing(mixed):
    client = client_of(create_app(mixed))
    for name in (*QUERIES, "overview", "examples", "similar"):
        assert client.get(f"/api/{name}?q=tea&other=news&url=/&expand=1&until=1999-01-01").status_code == 200


def test_examples_are_subjects_before_credits(tmp_path):
    index = Index(tmp_path, create=True)
    subjects = [f"{letter}{letter}rium" for letter in "bcdfghklmnprs"]
    index.add(Document(f"{s}{n}", f"{s}, day {n}", f"On {s} {n}") for s in subjects for n in range(2))
    index.add(Document(f"c{n}", f"Newsagencies, day {n}", f"{n}") for n in range(5))
    assert set(client_of(create_app(index)).get("/api/examples").json()) < set(subjects)


# Editing

KEY = {"x-csm-key": "key"}


@pytest.mark.parametrize(
    "rule",
    [
        {"action": "pin", "term": "bus", "other": "tea"},
        {"action": "block", "term": "cup", "other": "tea"},
        {"action": "block", "term": "cup", "other": None},
        {"action": "alias", "term": "chai", "other": "tea"},
        {"action": "synonym", "term": "cup", "other": "mug"},
        {"action": "pattern", "term": "*cup*", "other": None},
    ],
)
def test_a_rule_is_made_downloaded_and_withdrawn(tmp_path, rule):
    index = Index(tmp_path / "index", create=True)
    client = client_of(create_app(index, edit_key="key"))
    assert client.post("/api/rules", params=rule, headers=KEY).json() == [rule]
    index.export_rules(tmp_path / "rules.csv")
    assert client.get("/api/rules.csv", headers=KEY).content == (tmp_path / "rules.csv").read_bytes()
    assert client.delete("/api/rules", params=rule, headers=KEY).json() == []


def test_a_bad_rule_is_refused_with_its_reason(index):
    response = client_of(create_app(index, edit_key="key")).post(
        "/api/rules?action=pin&term=cup&other=Cups", headers=KEY
    )
    assert (response.status_code, "one term" in response.json()["error"]) == (400, True)


@pytest.mark.parametrize(
    ("headers", "sender"),
    [
        ({}, "127.0.0.1"),  # as from a proxy that adds no header
        ({"x-csm-key": "guess"}, "127.0.0.1"),
        (KEY, "192.0.2.1"),
        (KEY | {"host": "site.example"}, "127.0.0.1"),
        (KEY | {"x-forwarded-for": "127.0.0.1"}, "127.0.0.1"),
        (KEY | {"origin": "http://127.0.0.1:3000"}, "127.0.0.1"),
    ],
)
def test_only_the_owners_page_on_this_machine_sees_or_changes_rules(unchanged_index, headers, sender):
    app = create_app(unchanged_index, edit_key="key", allow_origins=["*"], allow_hosts=["*"])
    client, before = client_of(app, sender), unchanged_index.rules()
    for verb, path in (("GET", "rules"), ("GET", "rules.csv"), ("POST", "rules?action=block&term=tea")):
        assert client.request(verb, f"/api/{path}", headers=headers).status_code == 403
    assert unchanged_index.rules() == before
