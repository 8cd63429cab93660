from virgule.cli import main

main()
