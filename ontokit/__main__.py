"""`python -m ontokit`."""

from ontokit.cli import main

if __name__ == "__main__":
    main()
