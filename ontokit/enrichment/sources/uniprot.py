"""What a protein does, and its other names, from UniProt's reviewed entries."""

import re
from collections.abc import Sequence

from ontokit.enrichment.senses import Senses
from ontokit.enrichment.sources.web import WebSource, is_among, phrase

_EVIDENCE = re.compile(r" \((?:PubMed:[^)]*|By similarity|Probable)\)")


class UniProt(WebSource):
    name, title = "uniprot", "UniProt"
    licence = "CC BY 4.0"
    default_url = "https://rest.uniprot.org"
    per_second = 3

    def fetch(self, names: Sequence[str]) -> Senses:
        (name,) = names
        # Later pages hold only looser matches and more organisms.
        reply = self.get(
            "/uniprotkb/search",
            query=f"protein_name:{phrase(name)} AND reviewed:true",
            fields="accession,protein_name,cc_function",
            format="json",
            size=25,
        )
        senses = []
        for entry in reply["results"]:
            described = entry["proteinDescription"]
            forms = [described.get("recommendedName"), *described.get("alternativeNames", ())]
            known_as = [form["fullName"]["value"] for form in forms if form]
            functions = [
                text["value"]
                for comment in entry.get("comments", ())
                if comment["commentType"] == "FUNCTION"
                for text in comment.get("texts", ())
            ]
            if is_among(name, known_as):
                url = f"https://www.uniprot.org/uniprotkb/{entry['primaryAccession']}"
                senses.append(self.sense(_EVIDENCE.sub("", functions[0]) if functions else "", url, known_as))
        return {name: senses}
