from conjucheck.cli import run

run()
