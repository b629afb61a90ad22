from corpora_eval.cli import main

main()
