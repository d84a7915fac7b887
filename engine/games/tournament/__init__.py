"""Tournaments of hold'em or Omaha, at up to ten tables."""

from engine.games.cardroom.rules import load_rules
from engine.games.kinds.game import Game, Recipe
from engine.games.tournament.lobby import Tournament
from engine.games.tournament.seating import MAX_ENTRANTS, draw_seats
from engine.games.tournament.table import TournamentTable
from engine.words.text import Text

GAME = Game(
    Text("Tournament"),
    against_house=False,
    key=Tournament.counts_as,
    recipes=(Recipe("seats", draw_seats, MAX_ENTRANTS),),
    host=Tournament,
    warm_up=load_rules,
    hosted=TournamentTable,
    gives_places=True,
)
