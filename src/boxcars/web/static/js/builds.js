// Builds pinned for comparison.

import { byId, element, fill, iconButton } from "./dom.js";
import { defaultNames, inHand, traits } from "./draft.js";
import { change, draft, onChange, onOpen, open } from "./store.js";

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
  const names = defaultNames([...draft.pinned, draft]);
  for (const [index, box] of byId("builds").querySelectorAll("input").entries()) {
    box.placeholder = names[index] ?? "";
  }
}

function row(build, index) {
  const oninput = ({ target }) =>
    change({ pinned: draft.pinned.with(index, { ...draft.pinned[index], name: target.value }) });
  const label = `Name of build ${index + 1}`;
  return element(
    "li",
    { title: traits(build).join(", ") },
    element("input", { type: "text", value: build.name, "aria-label": label, oninput }),
    iconButton("edit", `Edit build ${index + 1}`, () => swapWith(index)),
    iconButton("close", `Unpin build ${index + 1}`, () => unpin(index)),
  );
}

function unpin(index) {
  repin({ pinned: draft.pinned.toSpliced(index, 1) });
  byId("pin").focus();
}

/** Take a pinned build in hand, and pin the one in hand in its place. */
function swapWith(index) {
  const { pinned } = draft;
  open({ ...draft, ...pinned[index], pinned: pinned.with(index, inHand(draft)) });
  byId("build-name").focus();
}
