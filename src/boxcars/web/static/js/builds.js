// Builds pinned for comparison.

import { byId, element, fill, iconButton, removeButton } from "./dom.js";
import { inHand } from "./draft.js";
import { defaultNames, traits } from "./names.js";
import { offerRestoring } from "./removals.js";
import { change, draft, onChange, onOpen, reshape } from "./store.js";

export function startBuilds() {
  byId("pin").addEventListener("click", () => {
    repin({ name: "", pinned: [...draft.pinned, inHand(draft)] });
  });
  byId("build-name").addEventListener("input", ({ target }) => change({ name: target.value }));
  onOpen(render);
  onChange(suggestNames);
}

function repin(changes) {
  change(changes);
  render();
}

function render() {
  byId("builds").hidden = draft.pinned.length === 0;
  byId("build-name").value = draft.name;
  fill(byId("pinned"), draft.pinned.map(row));
  suggestNames();
}

function suggestNames() {
  if (draft.pinned.length === 0) return;
  const names = defaultNames([...draft.pinned, draft], draft);
  for (const [index, box] of byId("builds").querySelectorAll("input").entries()) {
    box.placeholder = names[index] ?? "";
    box.size = Math.max((box.value || box.placeholder).length, 6);
  }
}

function row(build, index) {
  const oninput = ({ target }) =>
    change({ pinned: draft.pinned.with(index, { ...draft.pinned[index], name: target.value }) });
  const label = `Name of build ${index + 1}`;
  return element(
    "li",
    { title: traits(build, draft).join(", ") },
    element("input", { type: "text", value: build.name, "aria-label": label, oninput }),
    iconButton("edit", `Edit build ${index + 1}`, () => swapWith(index)),
    removeButton(`Unpin build ${index + 1}`, () => unpin(index)),
  );
}

function unpin(index) {
  const build = draft.pinned[index];
  const name = build.name || defaultNames([...draft.pinned, draft], draft)[index];
  repin({ pinned: draft.pinned.toSpliced(index, 1) });
  byId("pin").focus({ preventScroll: true });
  offerRestoring(`Unpinned “${name}”.`, () => ({
    pinned: draft.pinned.toSpliced(index, 0, build),
  }));
}

/** Take a pinned build in hand, and pin the one in hand in its place. */
function swapWith(index) {
  const { pinned } = draft;
  reshape({ ...pinned[index], pinned: pinned.with(index, inHand(draft)) });
  byId("build-name").focus();
}
