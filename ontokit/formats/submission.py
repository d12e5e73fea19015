from ontokit.formats.json_rows import submission as submission
