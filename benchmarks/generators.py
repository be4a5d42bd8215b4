"""Read random sites from their sources, and compare with what Hugo, Jekyll and MkDocs build from them.

python benchmarks/generators.py [--sites N]     needs hugo, jekyll and mkdocs on the PATH
python benchmarks/generators.py --built FOLDER  checks the anchors given for a built site
"""

import argparse
import random
import re
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser

from csm_search import Document
from csm_search.formats.options import ReadOptions, format_of
from csm_search.formats.reading import read_page
from csm_search.formats.sites.places import Asked, Sites

BASE = "https://example.org/"
PAGES = 40
HEADINGS = [
    "Tea",
    "Cups & pots",
    "淹れ方",
    "The `brew()` call",
    "Step 2: pour!",
    "Crème brûlée",
    "Pots {#ware}",
]
NAMES = ["tea", "Green Tea", "v1.2", "お茶", "pot_lid"]
FILLER = "Steep the leaves for three minutes. " * 20

HUGO_PAGE = [
    "draft: true", "draft: false", "date: 2999-01-01", "publishDate: 2999-01-01", "lastmod: 2999-01-01",
    "expiryDate: 2001-01-01", "build: {render: never}", "build: {render: link}", "headless: true",
    "date: 2020-03-04", "slug: Slug-@", "url: /own/@/", "url: /own/@.html",
]  # fmt: skip
HUGO_SECTION = [
    "draft: true", "cascade: {draft: true}", "cascade: {build: {render: never}}",
    "cascade: {expiryDate: 2001-01-01}", "cascade: [{draft: true, target: {path: '/*/b/**'}}]",
    "cascade: [{draft: true, target: {kind: page}}]",
]  # fmt: skip
HUGO_CONFIG = [
    "ignoreFiles: ['/c/']", "buildFuture: true", "permalinks: {a: '/:year/:month/:slug/'}",
    "cascade: {draft: true, target: {path: '{/b,/b/**}'}}", "disablePathToLower: true", "uglyURLs: true",
    "defaultContentLanguageInSubdir: true", "disableKinds: [section]", "languages: {en: {}, ja: {}}",
]  # fmt: skip
JEKYLL_PAGE = [
    "published: false", "published: true", "date: 2999-01-01", "date: 2020-05-06 23:00:00 -0800",
    "slug: Slug-@", "permalink: /own/@/", "categories: Hot drinks", "category: news",
]  # fmt: skip
JEKYLL_CONFIG = [
    "exclude: [b, 'a/*pot*']", "include: [_pages]", "future: true", "permalink: pretty",
    "collections: {teas: {output: true}, staff: {}}", "timezone: Asia/Tokyo",
    "defaults: [{scope: {path: a}, values: {published: false}}]",
]  # fmt: skip
MKDOCS_CONFIG = [
    "draft_docs: |\n  b/\n  *pot*", "exclude_docs: |\n  /a/*\n  !/a/tea*", "use_directory_urls: false",
    "markdown_extensions: [attr_list]",
]  # fmt: skip


def some(chance: random.Random, lines: list[str], most: int) -> str:
    """A few of the lines, no two with the same key."""
    chosen = {line.partition(":")[0]: line for line in chance.sample(lines, chance.randint(0, most))}
    return "".join(f"{line}\n" for line in chosen.values())


def page(chance: random.Random, number: int, settings: list[str]) -> str:
    """The word `page7x` shows which built file a source became."""
    top = some(chance, settings, min(2, len(settings))).replace("@", str(number))
    headings = [*chance.sample(HEADINGS, 3), "Tea"]
    body = "".join(f"## {heading}\n\npage{number}x {FILLER}\n\n" for heading in headings)
    return f"---\ntitle: Page {number}\n{top}---\n\n{body}"


def hugo(chance: random.Random) -> dict[str, str]:
    files = {"hugo.yaml": f"baseURL: {BASE}\n{some(chance, HUGO_CONFIG, 3)}"}
    files |= {f"layouts/_default/{name}.html": "{{ .Content }}" for name in ("single", "list")}
    folders = ["", "a/", "a/b/", "b/", "c/"]
    for number in range(PAGES):
        ending = chance.choice([".md", ".md", ".ja.md", "/index.md"])
        name = f"content/{chance.choice(folders)}{chance.choice(NAMES)}-{number}{ending}"
        files[name] = page(chance, number, HUGO_PAGE)
        if ending == "/index.md":
            files[name.replace("index.md", "resource.md")] = page(chance, 100 + number, [])
    for number, folder in enumerate(folders[1:], 200):
        files[f"content/{folder}_index.md"] = page(chance, number, HUGO_SECTION)
    return files | {"README.md": page(chance, 300, []), "archetypes/other.md": page(chance, 301, [])}


def jekyll(chance: random.Random) -> dict[str, str]:
    files = {"_config.yml": f"title: Site\n{some(chance, JEKYLL_CONFIG, 4)}"}
    places = ["", "a/", "b/", "_pages/", "_teas/", "_staff/", "_drafts/", "_includes/", "_posts/", "_"]
    places += ["_posts/2020-03-04-", "_posts/2020-03-04-", "_posts/2999-03-04-", "a/_posts/2020-03-04-"]
    for number in range(PAGES):
        files[f"{chance.choice(places)}{chance.choice(NAMES)}-{number}.md"] = page(
            chance, number, JEKYLL_PAGE
        )
    return files


def mkdocs(chance: random.Random) -> dict[str, str]:
    files = {
        "mkdocs.yml": f"site_name: Site\n{some(chance, MKDOCS_CONFIG, 4)}",
        "README.md": page(chance, 300, []),
    }
    for number in range(PAGES):
        name = chance.choice([*(f"{name}-{number}" for name in NAMES), "index", "README"])
        folder = chance.choice(["", "a/", "a/b/", "b/", "templates/"])
        files[f"docs/{folder}{name}.md"] = page(chance, number, ["slug: other"])
    return files


BUILDS = {
    hugo: ["hugo", "--quiet", "--destination"],
    jekyll: ["jekyll", "build", "--quiet", "--disable-disk-cache", "--destination"],
    mkdocs: ["mkdocs", "build", "--quiet", "--site-dir"],
}


def documents(folder: Path, kind: str) -> Iterator[Document]:
    sites = Sites()
    for path in sorted(folder.rglob("*")):
        if format_of(path.name) == kind and path.is_file():
            place = sites.place(str(path), Asked(str(folder), str(folder), BASE, str(folder)))
            with path.open("rb") as file:
                items = read_page(file, kind, path.name, ReadOptions(), place).items
            for item in items:
                if not isinstance(item, Document):
                    raise SystemExit(str(item))
                yield item


@cache
def contents(path: Path) -> tuple[set[str], set[str | None]]:
    """A built page's marker words and anchors."""
    markup = path.read_text(errors="replace") if path.is_file() else ""
    nodes = LexborHTMLParser(markup).css("[id], a[name]")
    return set(re.findall(r"page\d+x", markup)), {
        node.attrs.get(name) for node in nodes for name in ("id", "name")
    }


def follow(document: Document, built: Path, counts: Counter[str]) -> None:
    address, _, anchor = map(unquote, document.url.removeprefix(BASE).partition("#"))
    path = built / address / "index.html" if (built / address).is_dir() else built / address
    words, anchors = contents(path)
    leads_there = path.is_file() and words.issuperset(re.findall(r"page\d+x", document.text))
    faults = {
        "wrong addresses": bool(document.url) and not leads_there,
        "missing anchors": bool(anchor) and leads_there and anchor not in anchors,
    }
    counts.update({"documents": 1, "addresses": bool(document.url), "anchors": bool(anchor), **faults})
    if any(faults.values()):
        print(f"  {document.id}: {unquote(document.url)}")


def compare(files: dict[str, str], command: list[str], folder: Path, counts: Counter[str]) -> None:
    source, built = folder / "source", folder / "built"
    for name, text in files.items():
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        (source / name).write_text(text)
    found = list(documents(source, "markdown"))
    subprocess.run([*command, str(built)], cwd=source, check=True, capture_output=True)
    published = {
        word for path in built.rglob("*") if path.suffix in ("", ".html") for word in contents(path)[0]
    }
    indexed = {word for document in found for word in re.findall(r"page\d+x", document.text)}
    counts["pages"] += sum(name.endswith(".md") for name in files)
    counts["published"] += len(published)
    counts["indexed but not published"] += len(indexed - published)
    counts["published but left out"] += len(published - indexed)
    for document in found:
        follow(document, built, counts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sites", type=int, default=20)
    parser.add_argument("--built", type=Path)
    arguments = parser.parse_args()
    counts: Counter[str] = Counter()
    if arguments.built:
        for document in documents(arguments.built.absolute(), "html"):
            follow(document, arguments.built, counts)
        print(dict(counts))
        return
    for make, command in BUILDS.items():
        counts.clear()
        for seed in range(arguments.sites):
            with tempfile.TemporaryDirectory() as folder:
                compare(make(random.Random(seed)), command, Path(folder), counts)
        print(make.__name__, dict(counts))


if __name__ == "__main__":
    main()
