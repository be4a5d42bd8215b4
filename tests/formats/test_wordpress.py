import io
from datetime import date

from csm_search import Document
from csm_search.formats.options import ReadOptions
from csm_search.formats.reading import read_articles
from csm_search.formats.records.fields import MissingField

OPENING = """<?xml version="1.0" encoding="UTF-8"?>
<rss xmlns:content="http://purl.org/rss/1.0/modules/content/" xmlns:dc="http://purl.org/dc/elements/1.1/"
 xmlns:wp="http://wordpress.org/export/1.2/"><channel>"""


def item(number, status="publish", kind="post", password=""):
    return f"""<item><title>Tea &amp;amp; cake</title><link>/tea/</link><dc:creator>editor</dc:creator>
<content:encoded><![CDATA[Warm the <b>pot</b>.\x0b

[caption id="1"]A cup[/caption] [sic]]]></content:encoded>
<wp:post_id>{number}</wp:post_id><wp:post_date>2024-03-05 09:00:00</wp:post_date>
<wp:status>{status}</wp:status><wp:post_type>{kind}</wp:post_type><wp:post_password>{password}</wp:post_password>
<category domain="category">Drinks</category><category domain="post_tag">hot</category>
<wp:comment><wp:comment_content>spam</wp:comment_content></wp:comment></item>"""


def test_an_export_gives_its_posts(read):
    fields = {"author": "editor", "categories": ["Drinks"], "tags": ["hot"]}
    assert read("a.xml", f"{OPENING}{item(7)}{item(8, kind='feedback')}</channel></rss>") == [
        Document("7", "Warm the pot.\n\nA cup [sic]", "Tea & cake", "/tea/", (), fields, date(2024, 3, 5))
    ]


def test_only_public_posts_are_documents():
    export = f"{OPENING}{item(1, 'pending')}{item(2, 'future')}{item(3, password='x')}</channel></rss>"
    items = read_articles(io.BytesIO(export.encode()), "wordpress", "a.xml", ReadOptions())
    assert [(found.id, found.cause) for found in items] == [
        ("1", "draft"),
        ("2", "scheduled"),
        ("3", "protected"),
    ]


def test_a_cut_export_and_other_xml_are_problems(read):
    post, problem = read("a.xml", OPENING + item(7))
    assert (post.id, "not valid XML" in problem.cause) == ("7", True)
    assert [type(found) for found in read("sitemap.xml", "<urlset/>")] == [MissingField]
