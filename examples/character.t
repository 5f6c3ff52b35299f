\ A character's six scores, in order. This one is for rolling.
"Str |>Dex|>Con|>Int|>Wis|>Cha" || 6'sum largest 3 4d6
