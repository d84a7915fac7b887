"""The games that the screenshots are taken of."""

# A seed, and lines for the terminal demo. `shoot` names a picture of the newest public
# message, and `panel` of alice's newest private one. `turns` presses for whoever is up.
SCENES = (
    (1, "/poker 10; shoot poker"),
    (30, "/slots; shoot slots"),
    (4, "/blackjack 10; shoot blackjack; press Stand; shoot blackjack-finished"),
    (
        4,
        "/table roulette; /table bet 20 red; as bob; /table bet 10 black; /table bet 5 17;"
        "as carol; /table bet 15 red; shoot roulette-table-betting;"
        "press Ready; as bob; press Ready; as alice; press Ready; wait 5; shoot roulette-table",
    ),
    (
        1,
        "/table holdem; press Join; as bob; press Join; as carol; press Join; wait 9;"
        "turns Call; 1 turns Check; 1 turns Bet; shoot holdem;"
        "turns Call; turns Check; shoot holdem-result",
    ),
    (
        1,
        "/poker 10; /slots; as bob; /roulette 20 red; /craps 10; as carol; /daily; /slots;"
        "as alice; /leaderboard; shoot leaderboard; /stats; shoot stats; /help; panel help",
    ),
    (
        1,
        "/roulette 10 red; shoot roulette; /craps 10; shoot craps; /guess coin heads;"
        "shoot guess-coin; /guess die 6 4; shoot guess-die; /guess card spades ace;"
        "shoot guess-card",
    ),
    (
        1,
        "/table craps; /table bet 10; as bob; /table bet 5; press Ready; as alice; press Roll;"
        "wait 5;"
        "shoot craps-table-rolling; wait 60; shoot craps-table-result",
    ),
    (
        1,
        "/table blackjack; /table bet 10; as bob; /table bet 25; all Ready; wait 5;"
        "shoot blackjack-table-playing; all Stand; shoot blackjack-table-result",
    ),
    (
        1,
        "/table poker 5; press Join; as bob; press Join; all Ready; wait 5;"
        "shoot poker-table-playing;"
        "all Stay; shoot poker-table-result",
    ),
    (
        1,
        "/table guess coin; press Join; as bob; press Join; all Ready; wait 5; press Heads;"
        "shoot guess-table-playing; all Tails; all Heads; all Tails; shoot guess-table-result",
    ),
    (
        2,
        "/tournament create 20 turbo rebuys:true; press Join; as bob; press Join;"
        "as carol; press Join; as alice; shoot tournament;"
        "press Start; wait 30; shoot tournament-table",
    ),
    (
        1,
        "/table holdem; press Join; as bob; press Join; as carol; press Join; wait 9;"
        "turns Call; 1 turns Check; 1 turns Bet; 1 turns Call; panel panel",
    ),
    (4, "/admin set language de; /admin set currency €; /roulette hälfte rot; shoot german"),
    (
        1,
        "/daily; panel daily; /contest play roulette half red; panel contest; /history;"
        "panel history; /admin setup; panel setup; /admin settings; panel settings;"
        "/duel bob 10; shoot duel; /hilo 5; shoot hilo",
    ),
)
