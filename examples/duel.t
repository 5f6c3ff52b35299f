\ Two fighters trade blows until one falls. The first strikes first, for d6; the second for d8.
function duel(first, second) =
  left := second - d6;
  if left <= 0 then "first wins" else
  own := first - d8;
  if own <= 0 then "second wins" else call duel(own, left)

call duel(HP~20, HP~20)
