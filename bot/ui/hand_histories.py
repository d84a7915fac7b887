"""The message that a file of hands comes with."""

from bot.ui.message import Button, Message, Upload
from engine.players.hand_histories import HandFile
from engine.words.text import Date, Text, counted, joined


def exported(file: HandFile, days: int) -> Message:
    lines = [
        counted(
            "Here is {n} hand, from {date}.",
            "Here are {n} hands, from {date} on.",
            file.hands,
            date=Date(file.first_at),
        ),
        Text("Import the file into your tracker as PokerStars play money. It shows your cards."),
    ]
    buttons = []
    if file.older_than:
        lines.append(Text("⚠️ Only the newest hands fitted. The button gets older ones."))
        buttons.append(Button(Text("Older hands"), ("older-hands", days, file.older_than)))
    upload = Upload(file.name, file.content)
    return Message(content=joined("\n", lines), buttons=buttons, private=True, upload=upload)
