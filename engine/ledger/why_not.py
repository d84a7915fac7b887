"""Why a role was not given, for its buyer and for the admin log."""

from engine.ledger.notices import WhyNot
from engine.words.text import Role, Text


def why_not(why: WhyNot, role_id: int) -> Text:
    role = Role(role_id)
    return {
        WhyNot.GONE: Text("That role no longer exists."),
        WhyNot.NO_PERMISSION: Text("To give roles I need the Manage Roles permission."),
        WhyNot.TOO_HIGH: Text(
            "{role} is not below my highest role. An admin can drag mine above it, under"
            " Server Settings → Roles.",
            role=role,
        ),
        WhyNot.MANAGED: Text("{role} is given out by Discord or by an app.", role=role),
        WhyNot.POWERFUL: Text(
            "{role} carries a moderating or managing permission, in the server or in a channel,"
            " so it cannot be bought or won.",
            role=role,
        ),
        WhyNot.MANAGER: Text(
            "{role} manages the casino, so it cannot be bought or won.", role=role
        ),
        WhyNot.HAS_IT: Text("You already had {role}.", role=role),
        WhyNot.REFUSED: Text("Discord would not let me give you {role}.", role=role),
        WhyNot.RESET: Text(
            "The season ended before {role} could be given, so you were not charged.", role=role
        ),
        WhyNot.OUTRANKS_SELLER: Text(
            "Whoever put {role} in the shop no longer ranks above it, so it has been taken out.",
            role=role,
        ),
        WhyNot.OUTRANKS_CHOOSER: Text(
            "Whoever chose {role} for a poker night no longer ranks above it, so a manager has to"
            " choose it again.",
            role=role,
        ),
    }[why]
