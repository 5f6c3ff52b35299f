\ One ability score: the best three of four six-sided dice.
sum largest 3 4d6
