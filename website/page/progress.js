// The bar that shows while Python, or a library that a question needs, is loading.

const bar = document.createElement("progress");
const panel = Object.assign(document.createElement("label"), { id: "loading", hidden: true });
panel.append("Loading the engine. You can type meanwhile.", bar);
document.body.append(panel);

/** `share` runs from 0 to 1, and null hides the bar. */
export function showProgress(share) {
  panel.hidden = share === null;
  if (share < 1) bar.value = share;
  else bar.removeAttribute("value"); // all has come, and starting it has no measure
}
