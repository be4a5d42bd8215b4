import pytest

from csm_search import Document

LONG = "Steep the leaves for three minutes. " * 40


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("デー\nタベース and crude\noil", "データベース and crude oil"),
        ("- 東京\n- 大学", "東京\n\n大学"),
        ("| 東京 | 大学 |\n|--|--|\n| a | b |", "東京\n\n大学\n\na\n\nb"),
        ("**東京**大学", "東京大学"),
        ("[kettle](/secret 'x') ![](pic.png)\n\n[pot][1]\n\n[1]: /hidden", "kettle\n\npot"),
        ("see <https://example.org/x>", "see"),
        ("tea\n\n```py\n# code\n```\n\n    indented\n\nrun `make`", "tea\n\nrun make"),
        ("<ruby>寺院<rt>じいん</rt></ruby> <!-- note -->", "寺院"),
        ('!!! note\n\n    Warm the pot.\n\n=== "Cup"\n\n    Pour.', "Warm the pot.\n\nPour."),
        (
            "{{< figure src='a' >}}tea{% include x.html %}\n\n{% highlight c %}\nint x;\n{% endhighlight %}",
            "tea",
        ),
        ("tea[^1]\n\n[^1]: A drink.", "tea\n\nA drink."),
        ("[^1]: A drink.\n\ntea[^1]\n\n[^2]: secret", "tea\n\nA drink."),
        (
            "!!! tip 'Hot'\n    Warm it.\n\n    ??? note\n        Pour.\n\nDrink.",
            "Warm it.\n\nPour.\n\nDrink.",
        ),
        ("It is ~~$5-$10~~ 2$/kg or 3$/kg.", "It is $5-$10 2$/kg or 3$/kg."),
        ("So\n\n\\begin{align}\na &= b\n\\end{align}", "So"),
        ("- tea\n- secret {data-search-exclude}", "tea"),
        ("tea\n:tada: pot", "tea :tada: pot"),
        ("Call {func}`brew` or {ref}`pour <pouring>`.", "Call brew or pour."),
        ("(label)=\ntea\n\n% a comment", "tea"),
        ("It rose by 40\n% among voters", "It rose by 40 % among voters"),
        ("It costs $5, with penguin feeding, or NZ$ 9.", "It costs $5, with penguin feeding, or NZ$ 9."),
        ("Use `{{` first.\n\nThen tea.\n\nEnd with `}}`.", "Use {{ first.\n\nThen tea.\n\nEnd with }}."),
        ('import tariffs from "China" rose', 'import tariffs from "China" rose'),
        ('!!! warning "Penguins bite"\n    Wash.', "Penguins bite\n\nWash."),
        ("```{note}\n:class: wide\n\nWarm the *pot*.\n```\n\n```{toctree}\nintro\n```", "Warm the pot."),
        (":::{tip} Hot\nPour.\n:::\n\n:::{only} staff\nsecret\n:::", "Hot\n\nPour."),
        (":::tip\n\nPour.\n\n:::", "Pour."),
        (r"Half is $\frac{a}{b}$ or \(a^2\), from $5 to $10.", "Half is or , from $5 to $10."),
        ("Then\n$$\n\\alpha\n=\n\\beta\n$$\nholds.", "Then\n\nholds."),
        ("これは**「煎茶」**の香り、2*3です。", "これは「煎茶」の香り、2*3です。"),
        ("import Tabs from '@theme/Tabs'\n\nimport duties rose", "import duties rose"),
        ("---\n\nOnly a rule.\n\n---\n\ntea", "Only a rule.\n\ntea"),
    ],
)
def test_only_prose_is_kept(read, source, text):
    assert [document.text for document in read("a.md", source)] == [text]


@pytest.mark.parametrize(
    "top",
    [
        "---\nTitle: Tea\nurl: /tea/\ndate: 2020-13-45\ndraft: false\n---",
        '+++\ntitle = "Tea"\nurl = "/tea/"\ndraft = false\n+++',
        '{\n"title": "Tea", "url": "/tea/"\n}',
        "--- \r\npermalink: /tea/\r\n---\r\n# Tea",
    ],
)
def test_front_matter_gives_the_title_and_url_but_no_text(read, top):
    assert read("a.md", f"{top}\npot") == [Document("a.md", "pot", "Tea", "/tea/")]


def test_empty_front_matter_ends_at_once(read):
    assert read("a.md", "---\n---\nnote: tea\n\n---\npot")[0].text == "note: tea\n\npot"


def test_broken_front_matter_is_refused_since_it_may_mark_a_draft(read):
    (problem,) = read("a.md", "---\ntags: []\ntitle: a: b\n---\npot")
    assert (problem.line, "YAML" in problem.cause) == (3, True)
    assert "no closing line" in read("a.md", "---\ntitle: a\n--\npot")[0].cause


def test_a_long_page_is_cut_at_headings_and_a_short_one_is_not(read):
    page = "# Tea\n\n{0}\n\n## Green tea!\n\n{0}\n\nGreen tea!\n---\n\nb\n\n## Pots {{#ware}}\n\nc"
    assert [(document.id, document.title) for document in read("a.md", page.format(LONG))] == [
        ("a.md", "Tea"),
        ("a.md#green-tea", "Green tea! — Tea"),
        ("a.md#green-tea-1", "Green tea! — Tea"),
        ("a.md#ware", "Pots — Tea"),
    ]
    assert [document.id for document in read("a.md", page.format("a"))] == ["a.md"]


def test_definition_lists_become_descriptions(read):
    assert read("a.md", "ネコ\n:   ネコ科の哺乳類。")[0].descriptions == (("ネコ", "ネコ科の哺乳類。"),)


def test_a_short_pages_headings_describe_their_first_paragraphs(read):
    (page,) = read("a.md", "# 動物\n\n## ネコ\n\nネコ科の哺乳類。\n\nよく眠る。")
    assert page.descriptions == (("ネコ", "ネコ科の哺乳類。"),)


@pytest.mark.parametrize(
    "tag", ["<title>", "<script>", "<object>", "<SELECT name=a>", "<template>", "<button>", "<nav>"]
)
def test_a_tag_that_prose_mentions_hides_nothing(read, tag):
    (page,) = read("a.md", f"Use the {tag} element.\n\n<style>p {{}}</style>\n\nThen pour.")
    assert page.text == "Use the element.\n\nThen pour."


def test_mdx_is_read_without_its_code(read):
    source = """import Tabs from '@theme/Tabs';
import {
  TabItem,
} from './items.js';

export const cups = 2;

# Tea

<Tabs values={[{label: 'a > b', value: 1}]}>
  <TabItem value="green">
    Warm the **pot** <Badge text="new" /> first. {/* secret */}{props.cups}
  </TabItem>
</Tabs>
"""
    assert read("a.mdx", source) == [Document("a.mdx", "Warm the pot first.", "Tea")]


def test_a_heading_in_html_gets_no_anchor_that_the_generator_would_not_make(site):
    page = f"# Tea\n\n{LONG * 2}\n\n<h2>Cups</h2>\n\ncup\n\n## Pots\n\nUse `<h2>`."
    _, cups, pots = site({"a.md": page}, base_url="/")["a.md"].items
    assert (cups.url, pots.url, pots.text) == ("/a/", "/a/#pots", "Use <h2>.")


def test_a_myst_fence_may_hold_another(read):
    page = "````{note} Hot\n---\nclass: wide\n---\n```{tip}\nPour.\n```\n```{only} staff\nsecret\n```\n````"
    assert read("a.md", page)[0].text == "Hot\n\nPour."


@pytest.mark.parametrize(
    "excluded",
    ["## Option<T> { data-search-exclude }\n\nsecret", "Be <user>, secret\n{ data-search-exclude }"],
)
def test_a_marker_after_an_unclosed_tag_still_excludes_its_block(read, excluded):
    assert read("a.md", f"Tea.\n\n{excluded}")[0].text == "Tea."


@pytest.mark.parametrize("after", ["", "## Cups"])
def test_a_footnote_is_read_only_if_it_is_cited_in_what_is_read(read, after):
    notes = "[^1]: Green.[^3]\n\n[^2]: secret\n\n[^3]: Mostly."
    page = f"Tea.[^1]\n\n{notes}\n\n## Staff {{data-search-exclude}}\n\nPay.[^2]\n\n{after}"
    assert read("a.md", page)[0].text.split() == ["Tea.", *after.split()[1:], "Green.", "Mostly."]
