// Builds pinned for comparison.

import { byId, element, fill, iconButton } from "./dom.js";
import { inHand } from "./draft.js";
import { change, draft, onOpen, open } from "./store.js";

const LONGEST_NAME = 28;

export function startBuilds() {
  byId("pin").addEventListener("click", () => {
    setPinned([...draft.pinned, { ...inHand(draft), name: suggestedName() }]);
  });
  byId("build-name").addEventListener("input", ({ target }) => change({ name: target.value }));
  onOpen(render);
}

function setPinned(pinned) {
  change({ pinned });
  render();
}

function render() {
  byId("builds").hidden = draft.pinned.length === 0;
  byId("build-name").value = draft.name;
  fill(byId("pinned"), draft.pinned.map(row));
}

function row({ name, program, params }, index) {
  const oninput = ({ target }) =>
    change({ pinned: draft.pinned.with(index, { ...draft.pinned[index], name: target.value }) });
  const unpin = () => {
    setPinned(draft.pinned.toSpliced(index, 1));
    byId("pin").focus();
  };
  const contents = [program, ...settings(params)].filter(Boolean).join(", ");
  return element(
    "li",
    { title: contents },
    element("input", {
      type: "text",
      value: name,
      "aria-label": `Name of build ${index + 1}`,
      oninput,
    }),
    iconButton("edit", `Edit build ${index + 1}`, () => swapWith(index)),
    iconButton("close", `Unpin build ${index + 1}`, unpin),
  );
}

/** Take a pinned build in hand, and pin the one in hand in its place. */
function swapWith(index) {
  const { pinned } = draft;
  open({ ...draft, ...pinned[index], pinned: pinned.with(index, inHand(draft)) });
  byId("build-name").focus();
}

/** A short program names itself; settings are named by how they differ from the first build's. */
function suggestedName() {
  const [first] = draft.pinned;
  const known = new Set(settings(first?.params ?? draft.params));
  const changes = settings(draft.params).filter((setting) => !known.has(setting));
  const name = changes.join(", ") || draft.program.trim();
  const fits = name !== "" && name.length <= LONGEST_NAME && !name.includes("\n");
  return fits ? name : `Build ${draft.pinned.length + 1}`;
}

function settings(params) {
  return Object.entries(params).map(([name, value]) => {
    const words = name.replaceAll("_", " ");
    return value === true || Array.isArray(value) ? words : `${words} ${value}`;
  });
}
