\ N ten-sided dice succeed on 8 or more, and each 10 adds a die.
\ With no success, any 1 makes the roll a botch, shown as -1.
N := N~5;
dice := N # (accumulate x := d10 while x=10);
hits := count 8 <= dice;
if hits=0 & 1=dice then -1 else hits
