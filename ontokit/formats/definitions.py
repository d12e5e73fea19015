from ontokit.formats.option_files import definitions_from as definitions_from
