import pytest

from csm_search import Document
from csm_search.formats.pages import rst

LONG = "Steep the leaves for three minutes. " * 40


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("Call :py:func:`~tea.brew` or :ref:`pour <pouring>`, *slowly*.", "Call brew or pour, slowly."),
        ("tea::\n\n    code\n\n.. code-block:: c\n   :linenos:\n\n   int x;\n\n.. a comment", "tea:"),
        (
            ".. note::\n   :class: wide\n\n   Warm the pot.\n\n.. versionadded:: 2\n\n   Pour.",
            "Warm the pot.\n\n2\n\nPour.",
        ),
        ("tea\n\n.. toctree::\n\n   intro\n\n.. only:: staff\n\n   secret\n\n.. include:: a.rst", "tea"),
        ("========== ===\n:ref:`tea` cup\n========== ===", "tea\n\ncup"),
        ("- tea\n\n.. note:: Warm the\n   pot.\n\n   Pour.", "tea\n\nWarm the pot.\n\nPour."),
        ("See `the pot <https://example.org/>`_.\n\n.. _label:", "See the pot."),
    ],
)
def test_only_prose_is_kept(read, source, text):
    assert [document.text for document in read("a.rst", source)] == [text]


def test_markup_that_would_take_minutes_is_refused(read, monkeypatch):
    monkeypatch.setattr(rst, "FREE_SECONDS", 0.2)
    monkeypatch.setattr(rst, "SECONDS_A_MILLION_CHARACTERS", 0)
    (problem,) = read("a.rst", "*a " * 100_000)
    assert "processor time" in problem.cause


def test_the_title_and_fields_come_from_the_top(read):
    assert read("a.rst", "Tea\n###\n\n:title: Tea\n:tags: hot, green\n\npot") == [
        Document("a.rst", "pot", "Tea", fields={"tags": ["hot", "green"]})
    ]


def test_sections_have_the_anchors_that_sphinx_makes(site):
    page = (
        f"Tea\n===\n\n{LONG}\n\nThe ``brew()`` call\n-------------------\n\n{LONG}\n\n淹れ方\n------\n\npot"
    )
    found = site({"conf.py": "", "index.rst": "", "guide/tea.rst": page}, base_url="https://e.org")
    assert [document.url for document in found["guide/tea.rst"].items] == [
        "https://e.org/guide/tea.html",
        "https://e.org/guide/tea.html#the-brew-call",
        "https://e.org/guide/tea.html",
    ]
