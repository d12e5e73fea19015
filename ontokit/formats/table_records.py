from ontokit.formats.tables import DECIMALS, Record, confidence_in, read_records  # noqa: F401
