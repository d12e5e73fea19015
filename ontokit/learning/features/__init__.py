"""Numbers that describe candidate links, as named columns."""

from ontokit.arrays import Floats

Columns = dict[str, Floats]
