"""Protégé's parser library, the OWL API, as a witness. Each call starts one JVM for all its files."""

import functools
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

import pytest

_JARS = """owlapi-api owlapi-apibinding owlapi-impl owlapi-parsers owlapi-oboformat owlapi-rio owlapi-tools
    guava caffeine hppcrt slf4j-api slf4j-simple atinject-jsr330-api xz jsr305 jsonld-java commons-io
    commons-rdf-api commons-codec commons-logging httpclient httpclient-cache httpcore
    jackson-core jackson-databind jackson-annotations rdf4j-*"""
_ONLY_LOGGED = re.compile(r"Unparsed triple|Illegal redeclarations|not properly recognized")


class Inspection(NamedTuple):
    findings: list[str]  # unparsed triples, illegal punning and OWL 2 DL violations
    axioms: set[str]  # in functional syntax, with the ontology's annotations and imports


def inspect(*files) -> list[Inspection]:
    inspections = []
    for part in re.split(r"^FILE .*$", _run("inspect", *files), flags=re.MULTILINE)[1:]:
        lines = re.sub(r"_:(genid|node)[\w-]+", "_:blank", part).split("\n")
        axioms = {line.removeprefix("AXIOM ") for line in lines if line.startswith("AXIOM ")}
        found = [line for line in lines if line.startswith("FINDING ") or _ONLY_LOGGED.search(line)]
        inspections.append(Inspection(found, axioms))
    return inspections


def findings(*files) -> list[list[str]]:
    """For each file, all that keeps it from being clean OWL 2 DL. Imports count as empty."""
    return [inspection.findings for inspection in inspect(*files)]


def save_as(*pairs) -> None:
    """Save each (source, target) as Protégé would, in the syntax of the target's extension."""
    _run("save", *(file for pair in pairs for file in pair))


def _run(*words) -> str:
    options = [
        "-XX:TieredStopAtLevel=1",
        "-XX:+UseSerialGC",
        "-Dfile.encoding=UTF-8",
        "-Dstdout.encoding=UTF-8",
    ]
    command = ["java", *options, "-cp", _compiled()[1], "OwlApi", *words]
    run = subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8", timeout=300
    )
    assert run.returncode == 0, run.stdout[-3000:]
    return run.stdout


@functools.cache
def _compiled() -> tuple[tempfile.TemporaryDirectory, str]:
    jars = Path("/usr/share/java")
    if not (jars / "owlapi-api.jar").exists() or not shutil.which("javac"):
        pytest.skip("needs Debian's libowlapi-java and a JDK")
    classes = tempfile.TemporaryDirectory()
    found = [str(jar) for name in _JARS.split() for jar in sorted(jars.glob(f"{name}.jar"))]
    classpath = os.pathsep.join([classes.name, *found])
    source = Path(__file__).with_name("OwlApi.java")
    command = ["javac", "-encoding", "UTF-8", "-cp", classpath, "-d", classes.name, source]
    subprocess.run(command, check=True, capture_output=True)
    return classes, classpath
