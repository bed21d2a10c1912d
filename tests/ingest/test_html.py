import pytest

from ingest import IngestError
from tests.cases import paragraphs, sections

TEXT = "<p>El agua baja turbia por la acequia cuando ha llovido mucho en la sierra durante toda la noche.</p>"


def test_headings_become_sections_and_the_title_loses_the_sites_name(read_file):
    corpus = read_file("a.html", "<title>Riego - Mi blog</title><h1>Riego</h1><p>Uno.<h2>Agua</h2>Dos.<h2>Sola</h2>")
    assert corpus.documents[0].title == "Riego"
    assert sections(corpus) == [("Riego", "Uno."), ("Riego › Agua", "Dos."), ("Riego › Sola", "Sola")]


@pytest.mark.parametrize(
    "furniture",
    [
        "<script>let x = '<p>no</p>'</script><style>p { color: red }</style><!-- no -->",
        "<nav>Inicio</nav><div role='navigation'>Inicio</div><button>Compartir</button>",
        "<header>Mi sitio</header><aside>Anuncio</aside><footer>Aviso legal</footer><div id='footer'>Pie</div>",
        "<p hidden>No</p><p style='display: none'>No</p><div class='cookie-banner'>Acepte</div>",
        "<ul><li><a href='/a'>Uno</a><li><a href='/b'>Dos</a><li><a href='#c'>Tres</a></ul>",
    ],
)
def test_furniture_is_left_out(read_file, furniture):
    assert read_file("a.htm", furniture + TEXT).documents[0].text == TEXT[3:-4]


@pytest.mark.parametrize(
    ("source", "texts"),
    [
        ("un<b>believ</b>able <span class='pagenum'>[12]</span>yet\ntrue", ["unbelievable yet true"]),
        ("<p>Verso<br>y verso<br><br>Otra</p>", ["Verso\ny verso", "Otra"]),
        ("<div><div>Verso</div><div>y verso<span class='lnum'>10</span></div></div>", ["Verso\ny verso"]),
        ("<pre>a  b\r\nc\r\n\r\nd</pre>", ["a b\nc", "d"]),
        ("<ol start=4 type=i><li><p>a</p><ul><li>b</ul><li>c</ol>", ["iv. a", "• b", "v. c"]),
        ("<p><sup>3</sup>Son 10<sup>2</sup> pasos.</p>", ["3 Son 10² pasos."]),
        ("<p><img alt='E'>n un lugar<img alt='foto'>.</p>", ["En un lugar."]),
        ("<p><![CDATA[a > b]]></p></body></html><p>Posdata.</p>", ["a > b", "Posdata."]),
        ("<blockquote>Dijo.<footer>Ana</footer></blockquote>", ["Dijo.", "Ana"]),
        ("<body class='sidebar'><form><p>Todo.</p></form></body>", ["Todo."]),
        ("<font>" * 1500 + "Hondo.", ["Hondo."]),
        ("<p>El alma<span class='footnote'>Una nota.</span> no muere.</p>", ["El alma no muere.", "Una nota."]),
        (
            "<main><p>El alma<sup><a href='#n'>7</a></sup> vive.</p></main><p>Suscríbase</p>"
            "<footer>Aviso<ol><li id='n'>Una nota. <a href='#r'>↩</a></ol></footer>",
            ["El alma[7] vive.", "[7] Una nota."],
        ),
        (
            "<table><caption>Cosecha</caption><tr><th colspan=2>Año<th>Kilos<tr><td rowspan=2>1990<td>mayo<td>5"
            "<tr><td>junio<td><p>6</p><p>o 7</p></table>",
            ["Cosecha", "Año | | Kilos\n1990 | mayo | 5\n| junio | 6 o 7"],
        ),
        ("<table><tr><td>Margen<td><h1>Tema</h1><p>Uno.<p>Dos.</table>", ["Margen", "Uno.", "Dos."]),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_a_page_reads_as_a_browser_shows_it(read_file, source, texts):
    assert list(paragraphs(read_file("a.xhtml", source)).values()) == texts


@pytest.mark.parametrize(
    ("declaration", "encoding"),
    [("", "utf-8"), ("", "utf-16"), ("<meta charset='ISO-8859-1'>", "cp1252"), ("<meta charset=latin1>", "utf-8-sig")],
)
def test_a_page_is_decoded_as_it_says(read_file, declaration, encoding):
    assert read_file("a.html", f"{declaration}<p>“Año”</p>".encode(encoding)).documents[0].text == "“Año”"


def test_an_undeclared_encoding_is_not_guessed(read_file):
    page = "<p>Año</p>".encode("cp1252")
    with pytest.raises(IngestError, match="--encoding"):
        read_file("a.html", page)
    assert read_file("a.html", page, encoding="cp1252").documents[0].text == "Año"


def test_a_page_too_deep_to_parse_is_refused_rather_than_cut_short(read_file):
    with pytest.raises(IngestError, match=r"a\.html.*nested too deeply"):
        read_file("a.html", "<font>x" * 3000)


def test_wikipedia_keeps_its_article_and_none_of_its_chrome(read, data):
    (document,) = read(data / "documents" / "test_wikipedia.html", language="en").documents
    assert document.title == "Microsoft"
    assert "Microsoft › History › 1972–1985: Founding" in {place.section for place in document.places}
    assert "\n2005 | 39,788 | 12,254" in document.text
    assert '\n[2] "Microsoft Investor Relations' in document.text
    for chrome in ["Jump to content", "Afrikaans", "free encyclopedia", "Retrieved from", "Hidden categories", "mw-"]:
        assert chrome not in document.text


@pytest.mark.parametrize("extension", ["html", "md"])
def test_raised_numbers_quotations_and_struck_words_keep_their_sense(read_file, extension):
    source = "<p>En 1990<sup>3, 4</sup> dijo <q>son 10<sup>3</sup></q> y <del>no</del> valen.</p><p>Fin.</p>"
    assert list(paragraphs(read_file(f"a.{extension}", source)).values()) == [
        "En 1990³, ⁴ dijo “son 10³” y ~~no~~ valen.",
        "Fin.",
    ]


def test_the_header_of_a_blogs_post_is_the_authors(read_file):
    page = f"<header>Mi sitio</header><div class='post'><header><p>Entradilla.</p></header>{TEXT}</div>"
    assert list(paragraphs(read_file("a.html", page)).values()) == ["Entradilla.", TEXT[3:-4]]
