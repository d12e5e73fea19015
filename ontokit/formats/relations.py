from ontokit.formats.option_files import read_relations as read_relations
