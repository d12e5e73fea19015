"""Protégé's `catalog-v001.xml`: which local file stands for which IRI."""

from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urljoin, urlsplit
from urllib.request import url2pathname
from xml.etree import ElementTree

from ontokit.errors import InputError
from ontokit.formats.rdf.plain_xml import plain_xml

CATALOG_NAME = "catalog-v001.xml"
_XML_BASE = "{http://www.w3.org/XML/1998/namespace}base"


def local_file(url: str) -> Path | None:
    """The file that a `file:` URL names. One with a host is on the network, so it names none."""
    if not url.startswith("file:") or url.startswith("file://["):
        return None
    parts = urlsplit(url)
    path = url2pathname(parts.path)
    is_local = parts.netloc in ("", "localhost") and not path.startswith(("//", "\\\\"))
    return Path(path) if is_local else None


@dataclass
class Catalog:
    urls: dict[str, str] = field(default_factory=dict)
    rewrites: dict[str, str] = field(default_factory=dict)
    _loaded: set[Path] = field(default_factory=set)

    def load(self, path: Path | None) -> None:
        """Add a catalog's entries, if there is such a file. Earlier entries win."""
        if path is None or not path.is_file() or path.resolve() in self._loaded:
            return
        self._loaded.add(path.resolve())
        try:
            text, _ = plain_xml(path.read_bytes(), path)
            self._add(ElementTree.fromstring(text), path.absolute().as_uri())
        except (OSError, ValueError, ElementTree.ParseError) as error:
            raise InputError(
                f"cannot be read as a catalog: {error}", "Mend or remove it.", path=path
            ) from None

    def _add(self, element: ElementTree.Element, base: str) -> None:
        base = urljoin(base, element.get(_XML_BASE, ""))
        match element.tag.rpartition("}")[2], element.attrib:
            case "uri", {"name": name, "uri": target}:
                self.urls.setdefault(name, urljoin(base, target.replace("\\", "/")))
            case "rewriteURI", {"uriStartString": start, "rewritePrefix": target}:
                self.rewrites.setdefault(start, urljoin(base, target))
            case "nextCatalog", {"catalog": target}:
                self.load(local_file(urljoin(base, target)))
        for child in element:
            self._add(child, base)

    def file_for(self, iri: str) -> Path | None:
        if iri in self.urls:
            return local_file(self.urls[iri])
        start = max((start for start in self.rewrites if iri.startswith(start)), key=len, default=None)
        return None if start is None else local_file(self.rewrites[start] + iri.removeprefix(start))
