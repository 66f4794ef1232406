"""`python -m skeleta`."""

from skeleta.cli import main

if __name__ == "__main__":
    main()
