"""Markers in other files or in the path, and addresses."""

import pickle
from urllib.parse import quote

import pytest

from csm_search.formats.sites.places import Asked, Sites

LONG = "Steep the leaves for three minutes. " * 60


def page(settings=""):
    return f"---\n{settings}\n---\npot"


# In each site, exactly the pages with `public` in their name are published.
SITES = {
    "no generator": {
        "public.md": page(),
        "_drafts/a.md": page(),
        "_layouts/a.html": "x",
        "a/_includes/a.md": "x",
    },
    "a post's name": {"_posts/2001-01-01-public.md": page(), "_posts/2999-01-01-a.md": page()},
    "hugo": {
        "hugo.toml": "ignoreFiles = ['\\.old\\.md$']\n[[cascade]]\ndraft = true\ntarget.path = '{/x,/y/**}'",
        "README.md": "x",
        "archetypes/default.md": page(),
        "themes/t/exampleSite/hugo.toml": "",
        "themes/t/exampleSite/content/a.md": page(),
        "static/public.html": "x",
        "content/public.md": page(),
        "content/a.old.md": page(),
        "content/x.md": page(),
        "content/y/a.md": page(),
        "content/staff/_index.md": page("cascade:\n  draft: true"),
        "content/staff/deep/a.md": page(),
        "content/staff/public.md": page("draft: false"),
        "content/parts/_index.md": page("cascade:\n- build: {render: never}"),
        "content/parts/a.md": page(),
        "content/public/index.md": page(),
        "content/bundle/index.md": page("draft: true"),
        "content/bundle/resource.md": page(),
        "content/bundle/price.txt": "x",
    },
    "hugo's content without its settings": {
        "public.md": page(),
        "staff/_index.md": page("cascade: {draft: true}"),
        "staff/deep/a.md": page(),
        "staff/public.md": page("draft: false"),
        "parts/index.md": page("headless: true"),
        "parts/a.md": page(),
        "parts/more/index.md": page("title: More"),
    },
    "hugo's bundles without its settings": {
        "posts/_index.md": "---\ndraft: true\n---",
        "posts/public/index.md": page(),
        "posts/public/price.txt": "x",
        "posts/a/index.md": page("draft: true"),
        "posts/a/notes.md": page("title: Notes"),
        "posts/a/files/price.txt": "x",
    },
    "an unpublished index.md, of any generator": {
        "a/index.md": page("date: 2999-01-01"),
        "a/price.txt": "x",
        "a/public.md": page("title: A page of its own"),
        "b/index.md": page("hidden: true"),
        "b/public.md": "x",
    },
    "mkdocs beside its pages": {"mkdocs.yml": "draft_docs: a.md", "a.md": "x", "public.md": "x"},
    "hugo's languages": {
        "config/_default/hugo.yaml": "disableLanguages: [pt-br]",
        "config/_default/languages.yaml": "en: {contentDir: text/en}\npt-BR: {contentDir: text/fr}",
        "text/en/public.md": page(),
        "text/fr/a.md": page(),
    },
    "hugo's mounts": {
        "hugo.yaml": "module: {mounts: [{source: text, target: content, excludeFiles: 'staff/**'}]}",
        **dict.fromkeys(["text/public.md", "text/staff/a.md", "content/a.md"], page()),
    },
    "hugo with buildFuture": {
        "hugo.toml": "buildFuture = true",
        "content/public.md": page("date: 2999-01-01"),
    },
    "zola": {
        "config.toml": "base_url = 'x'\ncompile_sass = true",
        "content/public.md": page(),
        "content/staff/_index.md": "+++\ndraft = true\n+++",
        "content/staff/a.md": page(),
    },
    "jekyll": {
        "_config.yml": """exclude: [notes, "*.txt"]
include: [_pages]
collections: {teas: {output: true}, staff: {}}
defaults: [{scope: {path: plans}, values: {published: false}}]""",
        **dict.fromkeys(["_pages/public.md", "_teas/public.md", "_posts/2001-01-01-public.md"], page()),
        **dict.fromkeys(["notes/a.md", "a.txt", "_staff/a.md", "_misc/a.md", "plans/a.md"], page()),
        **dict.fromkeys(["_posts/undated.md", "_a.md", "_site/a.html", "vendor/bundle/a.md"], page()),
    },
    "hexo": {
        "_config.yml": "source_dir: source\nexclude: [notes]",
        "source/notes/a.md": page(),
        "source/_posts/public.md": page(),
        "scaffolds/a.md": page(),
    },
    "mkdocs": {
        "mkdocs.yml": "INHERIT: base.yml\nx: !!python/name:a.b\ndraft_docs: |\n  plans/\n  !plans/public.md",
        "base.yml": "docs_dir: manual\nexclude_docs: '*.inc.md'",
        "manual/staff/.meta.yml": "search: {exclude: true}",
        **dict.fromkeys(["manual/public.md", "manual/plans/public.md", "README.md"], "x"),
        **dict.fromkeys(
            ["manual/plans/a.md", "manual/a.inc.md", "manual/templates/a.md", "manual/staff/a.md"], "x"
        ),
    },
    "zenn": {
        "books/a/config.yaml": "title: A\npublished: false",
        "books/a/one.md": page(),
        "books/c/config.yml": "published: false",
        "books/c/one.md": page(),
        "books/b/config.yaml": "published: true\nprice: 500\nchapters: [public, paid]",
        "books/b/public.md": page("free: true"),
        "books/b/paid.md": page(),
        "books/b/unlisted.md": page("free: true"),
    },
    "sphinx": {
        "conf.py": "exclude_patterns = ['index.rst']\nexclude_patterns += ['staff/**']",
        **dict.fromkeys(["index.rst", "public.rst", "staff/a.rst", "requirements.txt"], "x"),
    },
    "sphinx with a computed list": {
        "conf.py": "exclude_patterns = [*shared, 'index.rst'] + ([] if staff else ['a.rst'])",
        **dict.fromkeys(["index.rst", "public.rst", "a.rst"], "x"),
    },
    "pelican": {
        "pelicanconf.py": "PATH = 'content'\nDEFAULT_METADATA = {'status': 'draft'}",
        "content/a.md": "Title: A\n\npot",
        "content/public.md": "Title: A\nStatus: published\n\npot",
    },
    "docusaurus": {"docusaurus.config.js": "", "docs/public.md": "x", "docs/_partial.mdx": "x"},
    "eleventy": {
        ".eleventy.js": "",
        "public.md": "x",
        "plans/plans.json": '{"draft": true}',
        "plans/a.md": "x",
    },
    "another program's settings": {"config.yaml": "{{ template }", "public.md": "x"},
}


@pytest.mark.parametrize("name", SITES)
def test_only_what_the_generator_publishes_is_read(site, name):
    found = site(SITES[name])
    assert {name for name, reading in found.items() if reading.items} == {
        name for name in found if "public" in name
    }


@pytest.mark.parametrize(
    ("name", "top"),
    [
        ("no generator", "_drafts"),
        ("hugo", "archetypes"),
        ("hugo", "content/staff/deep"),
        ("jekyll", "_misc"),
    ],
)
def test_naming_a_folder_does_not_publish_it(site, name, top):
    assert [bool(reading.left_out) for reading in site(SITES[name], top).values()] == [True]


def test_a_built_site_is_read_when_it_is_named(site):
    assert site(SITES["jekyll"], "_site")["a.html"].items


def test_the_digest_follows_the_other_files(site, tmp_path):
    def digest(files):
        site(files)
        place = Sites().place(str(tmp_path / "content/a/b.md"), Asked(str(tmp_path), str(tmp_path)))
        return pickle.loads(pickle.dumps(place)).digest

    first = digest({"hugo.toml": "", "content/a/b.md": page(), "content/a/_index.md": page()})
    assert digest({"content/a/_index.md": page("title: A")}) == first
    second = digest({"content/a/_index.md": page("cascade: {draft: true}")})
    assert len({first, second, digest({"hugo.toml": "buildFuture = true"})}) == 3


def test_broken_settings_keep_their_site_out_and_are_named_once(site, tmp_path):
    site({"mkdocs.yml": "a: b\ndraft_docs: [", "docs/a.md": "x", "docs/b.md": "x"})
    sites = Sites()
    assert all(
        sites.place(str(tmp_path / "docs" / name), Asked(str(tmp_path), str(tmp_path))).left_out
        for name in ("a.md", "b.md")
    )
    assert (
        [problem.source for problem in sites.problems] == [*sites.consulted] == [str(tmp_path / "mkdocs.yml")]
    )


@pytest.mark.parametrize(
    ("config", "name", "settings", "address"),
    [
        ({}, "a/b.md", "", "a/b/"),
        ({}, "a/README.md", "", "a/"),
        ({}, "a/b.md", "slug: green-tea", "a/green-tea/"),
        ({}, "a/b.md", "permalink: /docs/x/", "x/"),
        ({}, "a/b.md", "permalink: '/{{ title }}/'", None),
        ({}, "a/b.md", "id: green", None),
        ({}, "_posts/2020-03-04-tea.md", "", None),
        ({"hugo.toml": ""}, "content/Tea Pots/index.md", "", "tea-pots/"),
        ({"hugo.toml": ""}, "content/a/b.md", "slug: green-tea", "a/green-tea/"),
        ({"hugo.toml": ""}, "content/a/b.md", "url: /x", "x/"),
        ({"hugo.toml": "[languages.ja]\n[languages.en]"}, "content/b.ja.md", "", "ja/b/"),
        (
            {"hugo.toml": "permalinks.a = '/:year/:slug'"},
            "content/a/b.md",
            "title: A B\ndate: 2020-03-04",
            "2020/a-b/",
        ),
        ({"hugo.toml": "permalinks.a = '/:weekdayname'"}, "content/a/b.md", "", None),
        (
            {"_config.yml": ""},
            "_posts/2020-03-04-tea.md",
            "categories: Hot drinks",
            "hot/drinks/2020/03/04/tea.html",
        ),
        ({"_config.yml": "permalink: pretty"}, "_posts/2020-03-04-tea.md", "", "2020/03/04/tea/"),
        ({"_config.yml": "include: [_pages]"}, "_pages/b.md", "", "_pages/b.html"),
        ({"_config.yml": "collections: {teas: {output: true}}"}, "_teas/a/b.md", "", "teas/a/b.html"),
        ({"_config.yml": ""}, "a/b.md", "slug: x", "a/b.html"),
        ({"hugo.toml": "uglyURLs = true"}, "content/b.md", "", None),
        ({"config.toml": "base_url = 'x'\ncompile_sass = true"}, "content/a/b.md", "", "a/b/"),
        ({"config.toml": "base_url = 'x'\ncompile_sass = true"}, "content/お茶.md", "", None),
        ({"pelicanconf.py": ""}, "b.md", "", None),
        ({"mkdocs.yml": ""}, "docs/a/b.md", "slug: x\nurl: /y/", "a/b/"),
        ({"mkdocs.yml": "use_directory_urls: false"}, "docs/a/b.md", "", "a/b.html"),
        ({"docusaurus.config.ts": ""}, "docs/01-a/b.md", "id: green", "docs/a/green"),
        ({"docusaurus.config.ts": ""}, "docs/a/b.md", "slug: /green", "docs/green"),
        ({"docusaurus.config.ts": "docs: {routeBasePath: '/'}"}, "docs/a/b.md", "", "a/b"),
    ],
)
def test_an_address_is_the_generators_or_none(site, config, name, settings, address):
    (document,) = site({**config, name: page(settings)}, base_url="https://e.org/docs")[name].items
    assert document.url == ("" if address is None else f"https://e.org/docs/{address}")


def test_the_base_address_may_be_that_of_a_section(site):
    files = {"hugo.toml": "", "content/blog/a.md": page(), "content/blog/b.md": page("url: /b/")}
    found = site(files, "content/blog", "https://e.org/blog/")
    assert [reading.items[0].url for reading in found.values()] == [
        "https://e.org/blog/a/",
        "https://e.org/b/",
    ]


@pytest.mark.parametrize(
    ("config", "anchors"),
    [
        ({}, ["tea-1", "淹れ方", "cups--pots"]),
        ({"mkdocs.yml": ""}, ["tea_1", "_1", "cups-pots"]),
        ({"mkdocs.yml": "markdown_extensions: [{toc: {slugify: !!python/name:a.b ''}}]"}, ["", "", ""]),
    ],
)
def test_a_headings_anchor_is_the_generators_or_none(site, config, anchors):
    text = f"# Tea\n\n## Tea\n\n{LONG}\n\n## 淹れ方\n\na\n\n## Cups & pots\n\nb"
    found = site({**config, "docs/a.md": text}, base_url="https://e.org")["docs/a.md"]
    assert [document.url.partition("#")[2] for document in found.items] == list(map(quote, anchors))
