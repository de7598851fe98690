from folkmind.cli import main

main()
