"""The games, as pure functions of a `Chance`. Each is one module or package, in `catalogue`."""
