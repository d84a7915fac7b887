"""The casino itself: rules, chance and chips. `engine.casino.Casino` is the way in."""
