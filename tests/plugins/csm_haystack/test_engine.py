import re
import shutil
import sys
import warnings
from datetime import date
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import django
import pytest
from django.conf import settings
from django.core.management import call_command

from csm_whoosh import ReindexWarning


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """Django's settings are global, and Haystack cannot be imported before they are made."""
    folder = tmp_path_factory.mktemp("django")
    sys.path.insert(0, str(Path(__file__).parent / "project"))
    engine = {"ENGINE": "csm_haystack.CsmEngine", "INCLUDE_SPELLING": True}
    settings.configure(
        INSTALLED_APPS=["haystack", "news"],
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}},
        TEMPLATES=[{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True}],
        HAYSTACK_SIGNAL_PROCESSOR="haystack.signals.RealtimeSignalProcessor",
        HAYSTACK_CONNECTIONS={
            "default": engine | {"PATH": folder / "whoosh"},
            "titles": engine | {"STORAGE": "ram", "CSM_PATH": folder / "titles", "CSM_FIELDS": ["title"]},
        },
        LOGGING_CONFIG=None,
        TIME_ZONE=None,
    )
    django.setup()
    call_command("migrate", run_syncdb=True, verbosity=0)
    return SimpleNamespace(
        csm_path=folder / "whoosh.csm",
        stories=import_module("news.models").Story.objects,
        search=import_module("haystack.query").SearchQuerySet,
        csm=import_module("csm_haystack"),
    )


@pytest.fixture
def site(project):
    project.stories.all().delete()
    project.stories.create(pk=1, body="The red car. Nothing else.")
    project.stories.create(pk=2, body="An automobile & a <b>truck</b>.", section="other")
    project.stories.create(pk=3, title="京都の寺院", body="朝は早い。庭園を巡る。")
    project.csm.csm_index().pin("car", "automobile")
    return project


def keys(results):
    return [int(result.pk) for result in results]


def test_saving_and_deleting_feed_the_csm_index_with_plain_text(site):
    site.stories.filter(pk=1).delete()
    story = site.stories.get(pk=3)
    story.body = "仏像"
    story.save()
    index = site.csm.csm_index()
    assert index.ids() == ["news.story.2", "news.story.3"]
    assert index.document("news.story.2").text.strip() == "An automobile & a truck."
    assert index.document("news.story.3").text.split() == ["京都の寺院", "仏像"]


def test_searches_are_expanded_and_constraints_hold(site):
    results = site.search().auto_query("car")
    assert (keys(results), results.count()) == ([1, 2], 2)
    assert "automobile" in [term.term for term in site.csm.added_terms(results)]
    assert keys(site.search().auto_query("car -truck")) == [1]
    assert keys(site.search().auto_query('"car"')) == [1]
    assert keys(results.filter(section="other")) == [2]
    assert keys(site.search().exclude(content="car")) == [2, 3]


def test_narrowing_queries_are_never_expanded(site):
    assert keys(site.search().narrow("car")) == [1]
    assert keys(site.search().auto_query("car").narrow("car")) == [1]


def test_stop_words_and_single_letters_are_found(site):
    site.stories.create(pk=4, body="Turn off the lamp. I will.", grade="b")
    site.stories.create(pk=5, body="Turn on LAMP_RETRY_LIMIT: ヒープ", section="not_home")
    assert keys(site.search().auto_query('"turn off"')) == [4]
    assert keys(site.search().auto_query("will")) == [4]
    assert keys(site.search().auto_query("retry ヒープ")) == [5]
    assert set(keys(site.search().filter(content="how do I turn a lamp"))) == {4, 5}
    assert keys(site.search().filter(grade="b")) == [4]
    assert keys(site.search().auto_query("lamp").filter(grade="a")) == [5]
    assert keys(site.search().auto_query("lamp").filter(section="home")) == [4]


def test_a_site_can_say_what_it_shows_results_for(site):
    site.csm.csm_index().alias("lorry", "truck")
    results = site.search().auto_query("lorry")
    assert (keys(results), site.csm.interpretation(results).text) == ([2], "truck")
    assert site.csm.interpretation(site.search().auto_query("truck")) is None


def test_keywords_and_the_date_are_mirrored(site):
    document = site.csm.csm_index().document("news.story.2")
    assert document.fields == {"django_ct": "news.story", "grade": "a", "section": "other"}
    assert document.date == date(2024, 3, 5)


def test_nothing_is_learnt_from_stories_that_a_view_filters_out(site):
    for number, body in enumerate(
        ["The merger with Globex.", "Globex likes the merger.", "A Globex merger?"], 4
    ):
        site.stories.create(pk=number, body=body, section="staff")
    site.stories.create(pk=7, body="No merger is planned.")
    found = site.search().auto_query("merger")
    assert "Globex" in [term.term for term in site.csm.added_terms(found)]
    for public in (
        found.filter(section="home"),
        found.exclude(section="staff"),
        found.narrow("section:home"),
        found.filter(section__in=["home", "other"]),
    ):
        assert keys(public) == [7]
        assert "Globex" not in [term.term for term in site.csm.added_terms(public)]
    for nothing in (found.none(), found.narrow("section:home").narrow("section:staff")):
        assert (keys(nothing), site.csm.added_terms(nothing)) == ([], ())


def test_an_index_of_another_analyzer_asks_for_a_rebuild_until_it_has_had_one(site):
    site.csm_path.with_name("whoosh").joinpath("csm-analyzer").unlink()
    site.search().query.backend.setup()
    site.stories.create(pk=4, body="A bus.")
    with pytest.warns(ReindexWarning, match="rebuild_index"):
        keys(site.search().auto_query("car"))
    call_command("rebuild_index", interactive=False, using=["default"], verbosity=0)
    with warnings.catch_warnings(action="error", category=ReindexWarning):
        assert keys(site.search().auto_query("car")) == [1, 2]


def test_japanese_is_found_and_added_terms_are_highlighted(site):
    assert (
        site.search()
        .auto_query("庭園")
        .highlight()[0]
        .highlighted["text"][0]
        .endswith("<em>庭園</em>を巡る。")
    )
    assert "<em>automobile</em>" in site.search().auto_query("car").highlight()[1].highlighted["text"][0]


def test_spelling_and_similar_stories_still_work(site):
    assert site.search().spelling_suggestion("automobel") == "automobile"
    site.stories.create(pk=4, body="A red car again.")
    assert keys(site.search().more_like_this(site.stories.get(pk=1))) == [4]


def test_no_spelling_is_suggested_from_stories_that_a_view_filters_out(site):
    site.stories.create(pk=4, body="Globex, Globex and Globex.", section="staff")
    site.stories.create(pk=5, body="A globe.")
    found = site.search().auto_query("globez")
    assert found.filter(section="staff").spelling_suggestion("globez") == "globex"
    for public in (
        found.filter(section="home"),
        found.exclude(section="staff"),
        found.narrow("section:home"),
    ):
        assert public.spelling_suggestion() == "globe"
    assert not found.filter(section="other").spelling_suggestion()


def test_a_rebuild_follows_the_database_and_keeps_pins(site):
    site.stories.filter(pk=3).update(body="仏像")
    call_command("clear_index", interactive=False, using=["default"], verbosity=0)
    assert len(site.csm.csm_index()) == 0
    call_command("rebuild_index", interactive=False, using=["default"], verbosity=0)
    assert "仏像" in site.csm.csm_index().document("news.story.3").text
    assert keys(site.search().auto_query("car")) == [1, 2]


def test_further_fields_are_analysed_and_expanded_on_request(site):
    call_command("rebuild_index", interactive=False, using=["titles"], verbosity=0)
    site.csm.csm_index("titles").pin("仏閣", "寺院")
    assert keys(site.search("titles").filter(title="仏閣")) == [3]


def test_a_broken_csm_index_stops_neither_saving_nor_searching(site, caplog):
    aside = site.csm_path.with_name("aside")
    shutil.move(site.csm_path, aside)
    site.csm_path.write_text("a file in the way")
    site.stories.create(pk=4, body="A blue car.")
    assert {1, 4} <= set(keys(site.search().auto_query("car")))
    assert "Failed to update the csm index" in caplog.text
    site.csm_path.unlink()
    shutil.move(aside, site.csm_path)
    site.stories.create(pk=5, body="A bus.")
    assert len(site.csm.csm_index()) == 5


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("<p>tea</p><p>cup<br>ket<b>tle</b></p><ul><li>pot</li></ul>", ["tea", "cup", "kettle", "pot"]),
        ("<p>R&amp;D</p><script>var x</script><style>p {}</style><!-- draft -->", ["R&D"]),
        ("<ruby>急須<rp>(</rp><rt>きゅうす</rt><rp>)</rp></ruby>の湯", ["急須の湯"]),
        ("R&D: a<b and vector<int>", ["R&D:", "a<b", "and", "vector<int>"]),
        pytest.param("<a" * 2000 + " x>", ["<a" * 2000, "x>"], id="refused by strip_tags"),
    ],
)
def test_the_csm_index_gets_the_words_that_a_reader_sees(site, body, words):
    site.stories.create(pk=4, body=body)
    assert site.csm.csm_index().document("news.story.4").text.split() == words


def test_an_excerpt_is_escaped_once_and_holds_none_of_the_fields_markup(site):
    site.stories.create(pk=4, body="<p>Tom & <i>Ann</i> use a kettle &lt;img src=x&gt;</p>")
    [excerpt] = site.search().auto_query("kettle").highlight()[0].highlighted["text"]
    assert "<em>kettle</em>" in excerpt
    assert re.sub("</?em>", "", excerpt) == "Tom &amp; Ann use a kettle &lt;img src=x&gt;"
