from rtsai.cli import main

main()
