// The library: questions saved under a name, and recent work. Each has a record of its own,
// so that windows cannot undo one another's saving.

import { post } from "./api.js";
import { button, byId, element, fill, iconButton, removeButton } from "./dom.js";
import { isBlank, toDraft, toRecord, toRequest } from "./draft.js";
import { fileName, saveFile } from "./files.js";
import { inBrief } from "./names.js";
import { navigate } from "./navigation.js";
import { local, newId } from "./storage.js";
import { change, draft } from "./store.js";
import { hasQuestionInView } from "./tabs.js";
import { offerUndo, toast } from "./toast.js";
import { recentWork, revived } from "./work.js";

const LARGEST_FILE_BYTES = 2_000_000;

const dialog = byId("library");
const nameBox = byId("save-name");

export function startLibrary() {
  byId("open-library").addEventListener("click", () => {
    nameBox.value = draft.title;
    nameBox.placeholder = inBrief(draft);
    render();
  });
  byId("save").addEventListener("submit", (event) => {
    event.preventDefault();
    save(nameBox.value.trim() || inBrief(draft));
  });
  byId("import").addEventListener("click", () => byId("import-files").click());
  byId("import-files").addEventListener("change", async ({ target }) => {
    for (const file of [...target.files]) await importFile(file);
    target.value = "";
  });
  addEventListener("storage", ({ key }) => dialog.open && !key?.includes(":work:") && render());
}

const saved = () =>
  local
    .list("saved:")
    .filter((record) => typeof record.title === "string" && revived(record))
    .sort((a, b) => a.title.localeCompare(b.title));

function render() {
  fill(byId("saved"), saved().map(savedRow));
  fill(byId("recent"), recentWork().map(recentRow));
}

/** Whether there was room for it. */
function put({ key, ...record }) {
  const isStored = local.set(key, record);
  if (!isStored) toast("This browser would not store it. Share makes a link that holds it.");
  return isStored;
}

function save(title) {
  if (!hasQuestionInView("save")) return;
  if (isBlank(draft)) return toast("There is nothing to save yet.");
  const old = saved().find((record) => record.title === title);
  const { id, ...record } = toRecord({ ...draft, title });
  if (!put({ ...record, key: old?.key ?? `saved:${newId()}`, time: Date.now() })) return;
  change({ title });
  if (old) offerUndo(`Replaced “${title}”.`, () => putBack(old));
  else toast(`Saved “${title}”.`);
  render();
}

function putBack(record) {
  put(record);
  render();
}

function remove(record, name) {
  local.remove(record.key);
  render();
  nameBox.closest("form").querySelector("button").focus();
  offerUndo(`Deleted “${name}”.`, () => putBack(record));
}

function reopen(record) {
  dialog.close();
  navigate(toDraft({ ...record, id: newId() }));
}

function savedRow(record) {
  const { title } = record;
  const opener = openButton(record, title, inBrief(toDraft(record)));
  return element(
    "li",
    {},
    opener,
    iconButton("edit", `Rename ${title}`, () => rename(record, opener)),
    iconButton("download", `Export ${title}`, () => exportFile(record)),
    removeButton(`Delete ${title}`, () => remove(record, title)),
  );
}

function recentRow(record) {
  const name = inBrief(toDraft(record));
  const when = new Date(record.time).toLocaleString([], {
    dateStyle: "medium",
    timeStyle: "short",
  });
  const forget = removeButton(`Forget ${name}`, () => remove(record, name));
  return element("li", {}, openButton(record, name, when), forget);
}

function openButton(record, name, detail) {
  const words = [element("b", {}, name), detail !== name && element("small", {}, detail)];
  return button({ class: "entry", onclick: () => reopen(record) }, words);
}

function rename(record, opener) {
  const box = element("input", { type: "text", value: record.title, "aria-label": "New name" });
  let isOver = false;
  function finish(typed) {
    if (isOver) return;
    isOver = true;
    const title = typed.trim();
    if (title && title !== record.title) put({ ...record, title: unused(title) });
    render();
    byId("saved").children[saved().findIndex(({ key }) => key === record.key)]?.firstChild.focus();
  }
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== "Escape") return;
    event.preventDefault();
    finish(event.key === "Enter" ? box.value : "");
  });
  // A row cannot be taken out while it is losing the focus.
  box.addEventListener("blur", () => setTimeout(finish, 0, box.value));
  opener.replaceWith(box);
  box.select();
  box.focus();
}

function unused(title) {
  const taken = new Set(saved().map((record) => record.title));
  let name = title;
  for (let number = 2; taken.has(name); number++) name = `${title} ${number}`;
  return name;
}

/** A saved question, which the command line runs too. */
function exportFile(record) {
  const text = `${JSON.stringify(toRequest(toDraft(record)).question, null, 2)}\n`;
  saveFile(new Blob([text], { type: "application/json" }), fileName(record.title, "json"));
}

async function importFile(file) {
  const refuse = (why) => toast(`Could not import ${file.name}: ${why}.`);
  if (file.size > LARGEST_FILE_BYTES) return refuse("it is too long to be a saved question");
  const { error, question } = await post("import", { text: await file.text() });
  if (error) return refuse(error.message);
  if (!revived({ question })) return refuse("there is no such calculator");
  const title = unused(file.name.replace(/\.(toml|json)$/i, ""));
  if (!put({ question, title, key: `saved:${newId()}`, time: Date.now() })) return;
  toast(`Imported “${title}”.`);
  render();
}
