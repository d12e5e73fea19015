"""Each client against a local server that gives its service's documented replies."""

from tests.enrichment.views import graph_with, iri, view_with
from tests.llm.local_server import Reply, in_turn


def wikipedia(articles, redirects=()):
    """The action API, which gives twenty extracts a reply."""

    def answer(request):
        typed = request.query["titles"].split("|")
        titles = [title[0].upper() + title[1:] for title in typed]
        followed = [redirect for redirect in redirects if redirect["from"] in titles]
        targets = {redirect["from"]: redirect["to"] for redirect in followed}
        start, pages, count = int(request.query.get("excontinue", 0)), [], 0
        for title in sorted({targets.get(title, title) for title in titles}, reverse=True):
            page = {"title": title, "ns": 0} if title in articles else {"title": title, "missing": True}
            if title in articles:
                page |= {"extract": articles[title]} if start <= count < start + 20 else {}
                page |= {"pageprops": {"disambiguation": ""}} if "(list)" in articles[title] else {}
                count += 1
            pages.append(page)
        normalized = [{"from": old, "to": new} for old, new in zip(typed, titles, strict=True) if old != new]
        more = {"continue": {"excontinue": start + 20, "continue": "||"}} if count > start + 20 else {}
        return {"query": {"normalized": normalized, "redirects": followed, "pages": pages}, **more}

    return answer


def test_wikipedia_is_asked_in_batches_and_paged(server, mine):
    names = [f"soil {number}" for number in range(60)]
    server.answer = wikipedia({name.title(): f"It is {name}. More follows." for name in names})
    assert mine(*names, sources=("wikipedia",)).texts == {name: f"It is {name}." for name in names}
    assert [request.query.get("excontinue") for request in server.requests] == [None, "20", "40", None]


def test_wikipedia_gives_only_articles_about_the_name(server, mine):
    articles = {
        "Sea ice": "Sea ice is frozen seawater.",
        "Peat": "Peat, also called turf, is decayed vegetation.",
        "Bank": "Bank is a word with many senses (list).",
        "AC/DC coupling": "AC/DC coupling is a setting.",
    }
    redirects = [
        {"from": "Turf", "to": "Peat"},
        {"from": "Ice", "to": "Sea ice"},
        {"from": "Pack ice", "to": "Sea ice"},
        {"from": "Peats", "to": "Peat", "tofragment": "Kinds"},
    ]
    server.answer = wikipedia(articles, redirects)
    names = ["Sea Ice", "turf", "ice", "pack ice", "peats", "bank", "AC/DC coupling", "a|b", "absent"]
    found = mine(*names, sources=("wikipedia",))
    assert set(found.texts) == {"Sea Ice", "turf", "AC/DC coupling"}
    sense = found.definitions[iri("AC/DC coupling")]
    assert (sense.url, sense.licence) == ("https://en.wikipedia.org/wiki/AC%2FDC_coupling", "CC BY-SA 4.0")


def test_an_error_with_status_200_is_a_failure(server, mine):
    server.answer = in_turn({"error": {"code": "toomanyvalues", "info": "..."}})
    assert "Wikipedia failed" in mine("peat", sources=("wikipedia",)).notes[-1]


def test_wiktionary_gives_english_senses_as_plain_text(server, mine):
    def block(language, *definitions):
        entries = [{"definition": text} for text in definitions]
        return {"partOfSpeech": "Noun", "language": language, "definitions": entries}

    html = '<style>.a{}</style>A <a href="x">wet</a> land &amp; its plants.<ol><li>Sub.</li></ol>'
    pages = {
        "fen": {"en": [block("Translingual", "A language code."), block("English", "", html)]},
        "fens": {"en": [block("English", "plural of <a>fen</a>")]},
        "a%2Fb": {"fr": []},
    }
    server.answer = lambda request: pages.get(request.path.rsplit("/", 1)[1], Reply({"status": 404}, 404))
    found = mine("Fen", "fens", "a/b", "absent", sources=("wiktionary",))
    assert found.texts == {"Fen": "A wet land & its plants."}
    assert found.notes == ["Definitions: 1 from wiktionary; 3 names have none"]


WIKITEXT = """==English==
===Noun===
# A [[financial]] institution that keeps money and gives loans.
#: {{syn|en|lender}}
# The sloping land at the edge of a [[river]].
#: {{syn|en|riverside|[[embankment]]<q:rare>|;|Thesaurus:shore|q1=old}}
#: {{ant|en|channel}}
==Dutch==
===Noun===
# river shore
#: {{syn|nl|oever}}
"""
BULLETS = """==English==
===Noun===
# A brook.
====Synonyms====
* {{l|en|rill|rills}}, [[burn]]
====See also====
* [[pond]]
"""


def test_wiktionary_synonyms_belong_to_the_sense_in_use(server, mine):
    pages = {"bank": WIKITEXT, "stream": BULLETS}
    server.answer = lambda request: (
        {"parse": {"wikitext": pages[request.query["page"]]}}
        if request.query["page"] in pages
        else {"error": {"code": "missingtitle"}}
    )
    found = mine("bank", "river", "stream", "floodplain", synonyms=("wiktionary",))
    assert found.others == {"bank": ["riverside", "embankment"], "stream": ["rill", "burn"]}
    assert mine("bank", "mortgage", "credit", synonyms=("wiktionary",)).others == {"bank": ["lender"]}


def test_mesh_is_paged_until_a_heading_bears_the_name(server, mine):
    records = {
        str(n): {"ds_meshui": f"D{n}", "ds_meshterms": ["Other"], "ds_scopenote": "No."} for n in range(25)
    }
    records["22"] |= {"ds_meshterms": ["Rust Fungi", "Fungi, Rust", "Rusts"], "ds_scopenote": "Plant pests."}

    def answer(request):
        if request.path == "/esummary.fcgi":
            ids = request.query["id"].split(",")
            return {"result": {"uids": ids} | {uid: records[uid] for uid in ids}}
        ids = list(records) if "rust" in request.query["term"] else []
        page = ids[int(request.query["retstart"]) :][: int(request.query["retmax"])]
        return {"esearchresult": {"count": str(len(ids)), "idlist": page}}

    server.answer = answer
    found = mine("rust fungi", "absent", sources=("mesh",), synonyms=("mesh",))
    assert (found.texts, found.others) == ({"rust fungi": "Plant pests."}, {"rust fungi": ["Rusts"]})
    assert len(server.requests) == 5


def test_pubchem_credits_the_depositor_and_slows_down_when_told(server, mine, clock):
    items = [
        {"CID": 1, "Title": "Urea"},
        {
            "CID": 1,
            "Description": "Urea is an amide.",
            "DescriptionSourceName": "X",
            "DescriptionURL": "http://x",
        },
    ]
    server.answer = in_turn(
        Reply(
            {"Fault": {"Code": "PUGREST.NotFound"}},
            404,
            {"X-Throttling-Control": "Service status: Red (80%)"},
        ),
        {"InformationList": {"Information": items[:1]}},
        {"InformationList": {"Information": items}},
    )
    (sense,) = mine("absent", "bare", "mg", "urea", sources=("pubchem",)).definitions.values()
    assert (sense.text, sense.source, sense.url) == ("Urea is an amide.", "X, through PubChem", "http://x")
    assert clock.now == 5.2


def test_uniprot_hits_are_verified_by_name(server, mine):
    def entry(name, *others, **more):
        described = {"recommendedName": {"fullName": {"value": name}}}
        described["alternativeNames"] = [{"fullName": {"value": other}} for other in others]
        return {"primaryAccession": "P1", "proteinDescription": described, **more}

    def function(text):
        return [{"commentType": "FUNCTION", "texts": [{"value": text}]}]

    results = [
        entry("Fooase inhibitor", comments=function("Stops it.")),
        entry("Fooase", "Foo lyase", comments=function("Cleaves foo (PubMed:1). Binds zinc.")),
        entry("Barase"),
    ]
    server.answer = in_turn({"results": results})
    found = mine("fooase", "barase", 'say "x" OR y', sources=("uniprot",), synonyms=("uniprot",))
    assert (found.texts, found.others) == ({"fooase": "Cleaves foo."}, {"fooase": ["Foo lyase"]})
    assert server.requests[2].query["query"] == 'protein_name:"say \\"x\\" OR y" AND reviewed:true'


def test_usgs_defines_preferred_terms_only(server, mine):
    hits = {"shale": "shales", "oil shale": "shales"}

    def answer(request):
        if request.path == "/term.php":
            return {"term": {"code": "7", "name": "shales", "scope": "Rocks of hardened mud."}, "uf": []}
        term = request.query["term"]
        return [{"code": 7, "label": term, "value": hits[term]}] if term in hits else []

    server.answer = answer
    assert mine(*hits, "absent", "5% ore", sources=("usgs",)).texts == {"shale": "Rocks of hardened mud."}
    assert not any("%" in request.query.get("term", "") for request in server.requests)


def test_noaa_is_downloaded_once_and_sent_no_name(server, mine):
    entries = [{"term": "Foehn Wind", "definition": "A <b>dry</b> wind.<br>See also."}, {"term": None}]
    server.answer = in_turn({"glossary": [*entries, *entries, {"term": "Hail", "definition": None}]})
    assert mine("foehn wind", "hail", sources=("noaa",)).texts == {"foehn wind": "A dry wind."}
    assert mine("other", sources=("noaa",)).texts == {}
    (request,) = server.requests
    assert (request.path, request.query, request.headers["Accept"]) == (
        "/glossary",
        {},
        "application/ld+json",
    )


def test_ads_text_is_learned_from_and_never_written(server, mine):
    paper = {"bibcode": "1", "title": ["Blazar"], "abstract": "We looked up. A blazar is a galaxy. Yes."}
    server.answer = in_turn(Reply({"response": {"docs": [paper, {}]}}, 200, {"X-RateLimit-Remaining": 0}))
    found = mine("blazar", "quasar", sources=("ads",))
    assert found.applied_to(view_with("blazar")).definitions == ["A blazar is a galaxy."]
    graph = graph_with("blazar")
    graph += found.changes(graph).added
    assert set(graph) == set(graph_with("blazar"))
    assert [request.headers["Authorization"] for request in server.requests] == ["Bearer ads-secret"]
    assert "quota is spent" in found.notes[-1]
