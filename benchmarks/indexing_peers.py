"""Other indexers. Each builds an index with stored text, and returns a way to commit one more article."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import fugashi
import unidic_lite
from whoosh import analysis, fields, index

from csm_search import Document

AddOne = Callable[[Document], object]
_CONTENT = ("名詞", "動詞", "形容詞", "形状詞")


@cache
def _tagger() -> fugashi.Tagger:
    return fugashi.Tagger(f'-r "{unidic_lite.DICDIR}/mecabrc" -d "{unidic_lite.DICDIR}"')


def node_loop(text: str) -> list[str]:
    """The content words, by the loop that fugashi's manual shows."""
    nodes = (node for line in text.split("\n") for node in _tagger()(line))
    return [node.feature.lemma or node.surface for node in nodes if node.feature.pos1 in _CONTENT]


def bare_mecab(documents: list[Document]) -> None:
    """MeCab's `parse` on one core, printing surface, part of speech and lemma, with nothing done to that."""
    folder, tags = unidic_lite.DICDIR, r"%m\\t%f[0]\\t%f[1]\\t"
    options = f'-r "{folder}/mecabrc" -d "{folder}" -O "" -F "{tags}%f[7]\\\\n" -U "{tags}\\\\n" -E "EOS"'
    parse = fugashi.GenericTagger(options).parse
    for text in map(_text, documents):
        for start in range(0, len(text), 2000):
            parse(text[start : start + 2000])


def whoosh(documents: list[Document], folder: Path, language: str, *, for_size: bool = False) -> AddOne:
    """For size: with term vectors, which its related terms need, and without the text."""
    folder.mkdir()
    analyzer = analysis.SpaceSeparatedTokenizer() if language == "ja" else analysis.StemmingAnalyzer()
    body = fields.TEXT(analyzer, stored=not for_size, vector=for_size)
    target = index.create_in(folder, fields.Schema(id=fields.ID(stored=True, unique=True), body=body))

    def add(*given: Document) -> None:
        with target.writer(limitmb=512) as writer:
            for document in given:
                stored = {} if for_size else {"_stored_body": _text(document)}
                writer.add_document(id=document.id, body=_words(document, language), **stored)

    add(*documents)
    return add


def tantivy(documents: list[Document], folder: Path, language: str) -> AddOne:
    import tantivy

    folder.mkdir()
    schema = tantivy.SchemaBuilder()
    schema.add_text_field("id", stored=True, tokenizer_name="raw")
    schema.add_text_field("body", stored=True, tokenizer_name="whitespace" if language == "ja" else "en_stem")
    writer = tantivy.Index(schema.build(), str(folder)).writer()

    def add(*given: Document) -> None:
        for document in given:
            writer.add_document(tantivy.Document(id=document.id, body=_words(document, language)))
        writer.commit()

    add(*documents)
    return add


def xapian(documents: list[Document], folder: Path, language: str) -> AddOne:
    import xapian

    database = xapian.WritableDatabase(str(folder), xapian.DB_CREATE_OR_OVERWRITE)
    generator = xapian.TermGenerator()
    generator.set_stemmer(xapian.Stem("en"))
    generator.set_stemming_strategy(xapian.TermGenerator.STEM_ALL)

    def add(*given: Document) -> None:
        for document in given:
            entry = xapian.Document()
            entry.set_data(_text(document))
            generator.set_document(entry)
            generator.index_text_without_positions(_words(document, language))
            entry.add_boolean_term(f"Q{document.id}")
            database.replace_document(f"Q{document.id}", entry)
        database.commit()

    add(*documents)
    return add


def _text(document: Document) -> str:
    return f"{document.title}\n{document.text}"


def _words(document: Document, language: str) -> str:
    return " ".join(node_loop(_text(document))) if language == "ja" else _text(document)
