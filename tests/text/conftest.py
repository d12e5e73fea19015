import pytest

from ontokit.ontology.records import Document
from ontokit.text import extract


@pytest.fixture
def read():
    def run(text, *args, **options):
        return extract([Document("notes", "", text)], *args, **options)

    return run


@pytest.fixture
def stated(read):
    """The explicit statements of a text, as "subject < parent" or "subject [relation] object"."""

    def run(text, *args, **options):
        return {
            f"{s.subject} {'<' if s.relation == 'is a' else f'[{s.relation}]'} {s.object}"
            for s in read(text, *args, **options).statements
            if s.strength >= 0.6
        }

    return run
