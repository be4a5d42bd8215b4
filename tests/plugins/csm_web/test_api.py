import shutil
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from starlette.applications import Starlette
from starlette.routing import Mount
from starlette.testclient import TestClient

from csm_search import Document, IndexNotFoundError, InputError
from csm_web import create_app


def client_of(app):
    """Requests stay in this process. The address only tells the application that it is on loopback."""
    return TestClient(app, base_url="http://127.0.0.1:8000")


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
    ],
)
def test_the_api_gives_the_commands_json(client, cli, unchanged_index, request_, command):
    answer = client.get(f"/api/{request_}").json()
    assert answer
    assert answer == cli(*command, "--index", unchanged_index.path, "--json").json


@pytest.mark.parametrize("name", ["related", "search", "expand", "broader", "narrower"])
def test_an_empty_or_unknown_query_gives_an_empty_list(client, name):
    assert [client.get(f"/api/{name}?q={query}").json() for query in ("", "zzzz")] == [[], []]


def test_new_articles_and_blocks_show_without_a_restart(index):
    client = client_of(create_app(index))
    index.add([Document("new", "violin, bow, rosin")])
    index.block("rosin")
    assert [found["term"] for found in client.get("/api/related?q=violin").json()] == ["bow"]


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
    for name in ("related", "search", "expand", "broader", "narrower", "why", "tree", "neighbourhood"):
        assert client.get(f"/api/{name}?q={quote(text)}&other=tea&expand=1").status_code == 200


def test_nothing_can_be_written(client):
    assert {client.request(verb, "/api/related?q=tea").status_code for verb in ("POST", "PUT", "DELETE")} == {
        405
    }


def test_a_lost_index_is_logged_and_its_path_not_sent(index, caplog):
    client = client_of(create_app(index))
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
