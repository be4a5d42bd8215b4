import pytest

from csm_search import Document, InputError

TEA = "The kettle is on the stove. Green tea needs cooler water. The teapot holds three cups."
PAGES = {
    "tea": TEA,
    "brewing": "A kettle heats the water for green tea in a teapot.",
    "kitchen": "The stove stands by a window.",
    "bus": "The bus leaves the station at the river.",
    "train": "A train waits in the station for its driver.",
    "ship": "A ship sails down the river to its port.",
}
FOOTER = " ".join(
    f"Our newsletter tells every reader about the {topic} of the company."
    for topic in ("history", "products", "prices", "offices", "staff", "shares", "plans", "awards", "rules")
)


@pytest.fixture
def site(build):
    def site(pages=PAGES, footer=""):
        index = build(plain=False)
        index.add(Document(name, f"{text} {footer}", fields={"kind": name}) for name, text in pages.items())
        return index

    return site


def ids(hits):
    return [hit.id for hit in hits]


def test_the_likest_come_first_with_the_terms_that_they_share(site):
    index = site()
    brewing, kitchen = index.similar("tea")
    assert (brewing.id, kitchen.id, kitchen.shared) == ("brewing", "kitchen", ("stove",))
    assert {term.lower() for term in brewing.shared} == {"kettle", "green tea", "teapot", "water"}
    assert index.similar("tea", 1) == (brewing,)


def test_japanese_articles_are_alike_by_their_terms(build):
    index = build("清水寺の紅葉を見る", "紅葉の清水寺へ行く", "紅葉と駅", "駅と線路")
    assert [set(hit.shared) for hit in index.similar("d00")] == [{"清水寺", "紅葉"}, {"紅葉"}]


def test_a_template_makes_no_pages_alike_and_no_copies(site):
    plain, framed = site(), site(footer=FOOTER)
    for name in PAGES:
        assert set(ids(framed.similar(name))) == set(ids(plain.similar(name)))


@pytest.mark.parametrize("footer", ["", FOOTER], ids=["bare", "in a template"])
@pytest.mark.parametrize("addition", ["", " Buy a kettle."], ids=["exact", "edited"])
def test_a_copy_is_left_out_and_has_the_originals_list(site, footer, addition):
    index = site(PAGES | {"copy": TEA + addition}, footer)
    assert ids(index.similar("tea")) == ids(index.similar("copy")) == ["brewing", "kitchen"]


def test_many_copies_take_one_place_in_another_documents_list(site):
    index = site(PAGES | {f"tea{number}": TEA for number in range(20)})
    assert len(index.similar("brewing")) == 1
    assert ids(index.similar("tea7")) == ["brewing", "kitchen"]


@pytest.mark.parametrize("url", ["", "/tea/"])
def test_a_sections_list_has_other_pages_however_many_sections_its_own_has(site, url):
    index = site({name: text for name, text in PAGES.items() if name != "tea"})
    index.add(
        Document(f"tea.md#{n}", f"The kettle, green tea, a teapot and the w{n}x.", f"Step {n} — Tea", url)
        for n in range(60)
    )
    assert ids(index.similar("tea.md#7")) == ["brewing"]


def test_a_page_that_has_only_sections_is_asked_by_its_own_id(site):
    index = site({name: text for name, text in PAGES.items() if name != "tea"})
    sections = {"a": "The kettle and the teapot.", "b": "A ship in its port."}
    index.add(Document(f"p.md#{name}", text, f"{name} — P") for name, text in sections.items())
    assert set(ids(index.similar("p.md"))) == {"brewing", "ship"}
    with pytest.raises(InputError, match="no document has the id"):
        index.within(ids=["ship"]).similar("p.md")


def test_ids_that_differ_after_a_hash_need_not_be_one_page(site):
    index = site({f"issue#{name}": text for name, text in PAGES.items()})
    assert ids(index.similar("issue#tea"))[0] == "issue#brewing"


def test_a_blocked_term_is_no_reason(site):
    index = site()
    index.block("kettles")
    assert "kettle" not in index.similar("tea")[0].shared


def test_nothing_out_of_scope_shows(site):
    index, scope = site(), {"kind": ["tea", "kitchen", "bus"]}
    assert ids(index.similar("tea", where=scope)) == ["kitchen"]
    for name in ("brewing", "unknown"):
        with pytest.raises(InputError, match=f"no document has the id '{name}'"):
            index.within(where=scope).similar(name)


def test_the_hits_can_be_narrowed_to_documents_that_it_is_not_among(site):
    assert ids(site().similar("tea", where={"kind": ["kitchen", "bus"]})) == ["kitchen"]


def test_the_list_is_the_same_after_any_history(site):
    used = site(dict(reversed(PAGES.items())) | {"old": TEA})
    used.remove(["old"])
    assert used.similar("tea") == site().similar("tea")


def test_an_empty_document_is_like_none(build):
    assert build("", "tea").similar("d00") == ()
