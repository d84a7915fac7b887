"""What gives a server's play a purpose over weeks: the contest, the shop and their roles."""
