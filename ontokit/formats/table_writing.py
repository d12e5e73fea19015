from ontokit.formats.tables import write_table as write_table
