// Finding where a program gives a name its value.

const NOT_CODE = {
  notation: /"[^"\n]*"?|#.*/g,
  anydice: /"[^"]*"?|\\[^\\]*\\?/g,
  troll: /"[^"\n]*"?|\\.*/g,
};
const DEFINITIONS = {
  notation: (name) => new RegExp(`(?:^|;) *${name} *= *([^=;\\n]*[^=;\\s])`, "dgm"),
  anydice: (name) => new RegExp(`(?<![A-Z_])${name}\\s*:\\s*([^\\s{}]+)`, "dg"),
};

/** The text with spaces in the place of its comments and labels. */
export function codeOf(text, language) {
  return text.replace(NOT_CODE[language], (found) => " ".repeat(found.length));
}

/** The right side of `N = 4`, or of AnyDice's `N: 4`, with the text on either side of it. */
export function definition(name, text, language) {
  if (!(language in DEFINITIONS) || !/^\w+$/.test(name)) return null;
  const code = codeOf(text, language);
  for (const found of code.matchAll(DEFINITIONS[language](name))) {
    const [start, end] = found.indices[1];
    if (isInBlock(code.slice(0, start))) continue;
    return { before: text.slice(0, start), value: found[1], after: text.slice(end) };
  }
  return null;
}

const isInBlock = (before) => before.split(/[{(]/).length > before.split(/[})]/).length;
