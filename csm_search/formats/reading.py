"""Choose a file's reader. Parsers are imported when first needed, so that an idle run starts fast."""

from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from csm_search.documents import Document, Problem
from csm_search.errors import InputError, MissingExtraError
from csm_search.formats.addresses import page_url
from csm_search.formats.articles import article_fields, articles
from csm_search.formats.decoding import decode, read_bytes
from csm_search.formats.names import MAX_PAGE_BYTES, format_of
from csm_search.formats.options import ReadOptions
from csm_search.formats.pages import Block, Page, sections
from csm_search.formats.records import read_records
from csm_search.formats.refusals import LeftOutError, UnreadableError
from csm_search.formats.trec import read_trec
from csm_search.formats.wrapping import paragraphs


def read_file(path: Path, options: ReadOptions | None = None) -> Iterator[Document | Problem]:
    """The documents of a file in any format. A page's ids start with the file's name; a draft has none."""
    options = options or ReadOptions()
    try:
        if not (kind := options.format or format_of(path.name)):
            raise InputError(f"{path}: the name does not show a supported format")
        with path.open("rb") as file:
            yield from read_documents(file, kind, path.name, options)
    except OSError as error:
        yield Problem(str(path), error.strerror or str(error))
    except LeftOutError:
        return


def read_documents(
    file: BinaryIO, kind: str, name: str, options: ReadOptions, url: str = ""
) -> Iterator[Document | Problem]:
    """Stream a file of a known format, which is served at `url`. A page may raise `LeftOutError`."""
    if kind == "trec":
        yield from read_trec(file, name)
    elif kind not in MAX_PAGE_BYTES:
        records = read_records(file, name, article_fields(options), table=kind in ("csv", "tsv"))
        yield from articles(records, name, options)
    else:
        try:
            page = _page(read_bytes(file, MAX_PAGE_BYTES[kind]), kind, options)
            if not (page.blocks or page.title):
                raise LeftOutError("without text")
            yield from sections(page, name, page_url(url, page.url, kind))
        except LeftOutError:
            raise
        except UnreadableError as error:
            yield error.problem(name)
        except (InputError, MissingExtraError) as error:
            yield Problem(name, str(error))


def _page(data: bytes, kind: str, options: ReadOptions) -> Page:
    if kind == "pdf":
        from csm_search.formats.pdf import read_pdf

        return read_pdf(data)
    text = decode(data)
    if kind == "html":
        from csm_search.formats.html import read_html

        return read_html(text, options)
    if kind == "markdown":
        from csm_search.formats.markdown import read_markdown

        return read_markdown(text)
    return Page([Block(paragraph) for paragraph in paragraphs(text)])
