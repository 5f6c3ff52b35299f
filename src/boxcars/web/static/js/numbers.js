// Numbers as people type them. The engine has the last word on them; these only place a slider.

/** "+6", "−3" and "5,5" as a program writes them; null for anything but a plain number. */
export function plainNumber(text) {
  const signed = String(text)
    .trim()
    .replace(/^[−–—]/, "-")
    .replace(/^\+/, "");
  const isAmbiguous = /^-?[1-9]\d{0,2},\d{3}$/.test(signed);
  const plain = signed.replace(",", ".");
  return !isAmbiguous && /^-?(\d+(\.\d+)?|\.\d+)(\/\d+)?$/.test(plain) ? plain : null;
}

/** The size of such a number, of "29%", or of a save such as "4++"; NaN for anything else. */
export function toNumber(value) {
  const [, digits, suffix] = /^(.*?)\s*(%|\+*)$/s.exec(value);
  const [top, bottom = 1] = plainNumber(digits)?.split("/") ?? [];
  return top / bottom / (suffix === "%" ? 100 : 1);
}
