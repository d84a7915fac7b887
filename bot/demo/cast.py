"""Who is in the simulated server. The command line reads this without SimCord installed."""

NAMES = (
    *("alice", "bob", "carol", "dave", "erin", "frank", "grace", "heidi", "ivan", "judy", "ken"),
    *("lena", "mike", "nina", "oscar", "peggy", "quinn", "rosa", "sam", "tina", "uma", "victor"),
    *("wendy", "xena", "yuri", "zoe"),
)
PLAYERS = NAMES[:3]
ADMIN = NAMES[0]
ROLES = ("champion", "vip")  # To win and to sell.
