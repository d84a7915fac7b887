"""One guild's books, as one action sees them."""

from engine.ledger.accounts import MARKER_DAYS as MARKER_DAYS
from engine.ledger.accounts import MARKER_SECONDS as MARKER_SECONDS
from engine.ledger.accounts import Accounts
from engine.ledger.admission import Admission


class Draft(Admission, Accounts):
    """Plain, synchronous bookkeeping. Whatever is done here commits together or not at all."""
