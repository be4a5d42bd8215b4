"""Choose a file's reader. Parsers are imported when first needed, so that an idle run starts fast."""

from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import BinaryIO, NamedTuple

from csm_search.documents import Document, Problem
from csm_search.errors import InputError, MissingExtraError
from csm_search.formats.dates import read_date
from csm_search.formats.decoding import decode
from csm_search.formats.keywords import USUAL_FIELDS, keywords
from csm_search.formats.options import MAX_PAGE_BYTES, ReadOptions, format_of
from csm_search.formats.pages.front_matter import split_front_matter
from csm_search.formats.pages.sections import Block, Page, sections
from csm_search.formats.pages.templates import without_comments, without_tags
from csm_search.formats.publishing import moment_of, verdict, withheld
from csm_search.formats.records.articles import article_fields, articles
from csm_search.formats.records.streaming import read_records
from csm_search.formats.records.trec import read_trec
from csm_search.formats.refusals import LeftOutError, Unpublished, UnreadableError, problem_of
from csm_search.formats.settings import Settings, key
from csm_search.formats.sites.places import Place
from csm_search.formats.unpacking import read_bytes
from csm_search.formats.wrapping import join_lines, paragraphs


class Reading(NamedTuple):
    """What a page gives."""

    items: list[Document | Problem]
    left_out: str = ""
    """Why it gives nothing, if it is sound but not meant to be found."""
    until: float | None = None
    """The POSIX time at which it is to appear or to expire."""


def read_file(path: Path | str, options: ReadOptions | None = None) -> Iterator[Document | Problem]:
    """The published documents of a file, judged by itself alone. A page's ids start with the file's name."""
    path = Path(path)
    options = options or ReadOptions()
    if not (kind := options.format or format_of(path.name)):
        raise InputError(f"{path}: the name does not show a supported format")
    try:
        with path.open("rb") as file:
            if kind in MAX_PAGE_BYTES:
                yield from read_page(file, kind, path.name, options, Place(within=path.name)).items
            else:
                items = read_articles(file, kind, path.name, options)
                yield from (item for item in items if not isinstance(item, Unpublished))
    except OSError as error:
        yield problem_of(str(path), error)


def read_articles(file: BinaryIO, kind: str, name: str, options: ReadOptions) -> Iterator[Document | Problem]:
    """Stream a file of records. One that is not meant to be found is an `Unpublished`."""
    try:
        if kind == "trec":
            yield from read_trec(file, name)
        elif kind == "wordpress":
            from csm_search.formats.records.wordpress import read_wordpress

            yield from read_wordpress(file, name)
        else:
            records = read_records(file, name, article_fields(options), table=kind in ("csv", "tsv"))
            yield from articles(records, name, options)
    except UnreadableError as error:
        yield problem_of(name, error)


def read_page(file: BinaryIO, kind: str, name: str, options: ReadOptions, place: Place) -> Reading:
    """Read a file of one of the kinds in `MAX_PAGE_BYTES`."""
    if place.left_out:
        return Reading([], place.left_out)
    try:
        data = read_bytes(file, MAX_PAGE_BYTES[kind])
        text = "" if kind == "pdf" else decode(data, html=kind == "html")
        front_matter, text = split_front_matter(text, kind)
        own = front_matter or Settings()
        settings = Settings(place.inherited | own)
        reason, until = verdict(settings, place.site.zone, place.site.publishes_future)
        if reason:
            return Reading([], reason, until)
        if kind in ("html", "text"):
            # Generators run templates only over the files that have front matter.
            text = without_comments(text) if front_matter is None else without_tags(without_comments(text))
        page = _page(data, text, kind, join_lines(own.text("title")), options, place)
        if (reason := withheld(page.metadata)) or not (page.blocks or page.title):
            return Reading([], reason or "without text")
        url = place.url(None if front_matter is None else settings, page.url)
        about = Settings(place.inherited | page.metadata | own)
        fields = keywords(about, (*USUAL_FIELDS, *options.field))
        whole = Document(name, "", page.title, url, (), fields, _day(about, options))
        return Reading(list(sections(page, whole)), until=until)
    except LeftOutError as left_out:
        return Reading([], str(left_out))
    except (InputError, MissingExtraError) as error:
        return Reading([problem_of(name, error)])


def _day(settings: Settings, options: ReadOptions) -> date | None:
    name, _, pattern = options.date_field.partition(":")
    if name and (written := settings.text(key(name))):
        return read_date(written, pattern)
    return moment.date() if (moment := moment_of(settings)) else None


def _page(data: bytes, text: str, kind: str, title: str, options: ReadOptions, place: Place) -> Page:
    if kind == "pdf":
        from csm_search.formats.pages.pdf import read_pdf

        return read_pdf(data)
    if kind == "html":
        from csm_search.formats.pages.html import read_html

        return read_html(text, title, options)
    if kind == "markdown":
        from csm_search.formats.pages.markdown import read_markdown

        return read_markdown(text, title, place.site.anchors, mdx=place.path.suffix.lower() == ".mdx")
    if kind == "rst":
        from csm_search.formats.pages.rst import read_rst

        return read_rst(text, title)
    return Page([Block(paragraph) for paragraph in paragraphs(text)], title)
