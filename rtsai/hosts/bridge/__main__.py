"""`rtsai serve` for an installation without the command line's packages."""

from rtsai.lab.serving import main

if __name__ == "__main__":
    main()
