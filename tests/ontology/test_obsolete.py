"""Each way to retire a class, and what only looks like one."""

import pytest
from rdflib import URIRef

from ontokit.ontology.obsolete import deprecated_in

SAW = URIRef("http://example.org/o#Saw")


@pytest.mark.parametrize(
    "marking",
    [
        ":Saw owl:deprecated true",
        ':Saw owl:deprecated "true"@en',
        ':Saw owl:deprecated "Duplicate entry"',
        ":Saw a owl:DeprecatedClass",
        ":Saw rdfs:subClassOf owl:DeprecatedClass",
        ":Saw rdfs:subClassOf :Old . :Old rdfs:subClassOf oio:ObsoleteClass",
        ":Saw rdfs:subClassOf :Obsolete . :Obsolete a owl:Class",
        ':Saw skos:broader :C9 . :C9 a skos:Concept ; skos:prefLabel "Retired concepts"',
        ':Saw rdfs:label "obsolete saw"',
        ':Saw rdfs:label "OBSOLETE: saw"',
        ':Saw rdfs:label "obsolete_saw"',
        ':Saw skos:prefLabel "saw (deprecated)"@en',
        ':Saw obo:IAO_0000115 "OBSOLETE. A toothed blade."',
        ':Saw obo:IAO_0100001 "TL:0000002"',
        ":Saw obo:IAO_0000231 obo:IAO_0000227",
        ":Saw schema:supersededBy :Blade",
        ":Saw dct:isReplacedBy :Blade",
        ':Saw <http://www.w3.org/2003/06/sw-vocab-status/ns#term_status> "archaic"',
        ":Saw <http://www.w3.org/ns/adms#status> <http://purl.org/adms/status/Withdrawn>",
        ':Saw :P310 "Retired_Concept" . :P310 a owl:AnnotationProperty ; rdfs:label "Concept_Status"',
        ':Saw :obsolete_since "1.2" . :obsolete_since a owl:AnnotationProperty',
    ],
)
def test_a_retired_class_is_known(parsed, marking):
    assert SAW in deprecated_in([parsed(f":Saw a owl:Class . {marking} .")])


@pytest.mark.parametrize(
    "text",
    [
        ':Saw a owl:Class ; owl:deprecated "False"',
        ':Saw a owl:Class ; owl:deprecated false ; rdfs:label "obsolete saw"',
        ":Saw a owl:Class ; rdfs:subClassOf [ owl:deprecated true ]",
        ':Saw a owl:Class ; :status "stable" . :status a owl:AnnotationProperty',
        ':Saw a :Person ; :status "retired" . :status a owl:DatatypeProperty',
        ":Saw a :Report ; dct:isReplacedBy :Next",
        ':Saw rdfs:subClassOf :ObsoleteTool . :ObsoleteTool a owl:Class ; rdfs:label "obsolete tool"',
        ':Saw rdfs:subClassOf :Obsolete_Class . :Obsolete_Class a owl:Class ; rdfs:label "Obsolete Class"',
        """:Saw a owl:Class ; obo:IAO_0100001 :Blade . [] owl:annotatedSource :Saw ; ok:confidence 0.7 ;
            owl:annotatedProperty obo:IAO_0100001 ; owl:annotatedTarget :Blade""",
    ],
)
def test_what_is_in_use_is_not_taken_for_retired(parsed, text):
    found = deprecated_in([parsed(text + " .")])
    assert not [node for node in found if str(node).startswith("http://example.org/")]
