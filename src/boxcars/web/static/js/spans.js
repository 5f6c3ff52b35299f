// Marked stretches of text: `{kind, start, end}`, in UTF-16 units.

/** Spans from the server's `[kind, start, end]`, which count code points. */
export function fromCodePoints(text, triples) {
  const offsets = [0];
  for (const character of text) offsets.push(offsets.at(-1) + character.length);
  const offset = (index) => offsets[index] ?? text.length;
  return triples.map(([kind, start, end]) => ({ kind, start: offset(start), end: offset(end) }));
}

/** How many items two sequences share at their start, and then at their end. */
export function sharedEnds(before, after) {
  const most = Math.min(before.length, after.length);
  let head = 0;
  let tail = 0;
  while (head < most && before[head] === after[head]) head++;
  while (head + tail < most && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return [head, tail];
}

/** Move spans along with an edit, so that colours hold still until the server's arrive. */
export function shifted(spans, before, after) {
  const [head, tail] = sharedEnds(before, after);
  const growth = after.length - before.length;
  const move = (place) => (place >= before.length - tail ? place + growth : Math.min(place, head));
  return spans
    .map(({ kind, start, end }) => ({ kind, start: move(start), end: move(end) }))
    .filter(({ start, end }) => start < end);
}

/** Each line of the text as `[words, classes]` pieces. A fault may lie just past a line's end. */
export function markedLines(text, tokens, fault) {
  const classes = new Array(text.length + 1).fill("");
  for (const { kind, start, end } of tokens) classes.fill(kind, start, end);
  if (fault) {
    const end = Math.min(Math.max(fault.end, fault.start + 1), classes.length);
    for (let place = fault.start; place < end; place++) classes[place] += " fault";
  }
  let offset = 0;
  return text.split("\n").map((line) => {
    const pieces = runs(line, classes.slice(offset, offset + line.length));
    offset += line.length + 1;
    if (fault?.start === offset - 1) pieces.push(["", "fault missing"]);
    return pieces;
  });
}

function runs(line, classes) {
  const pieces = [];
  let start = 0;
  for (let end = 1; end <= line.length; end++) {
    if (classes[end] === classes[start]) continue;
    pieces.push([line.slice(start, end), classes[start]]);
    start = end;
  }
  return pieces;
}
