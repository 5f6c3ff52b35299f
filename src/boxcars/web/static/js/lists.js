// A list in a calculator's form, such as its attacks: adding, copying, moving and removing.
// Where the list continues a first entry, that one takes part like any other.

import { continues, join, valueAt, withValueAt } from "./calculators.js";
import { draft } from "./store.js";

export class List {
  /** `list` is one of the `siblings`, which are the parameters at `path`. */
  constructor(list, siblings, path) {
    this.outer = path;
    this.path = join(path, list.name);
    this.hasFirst = continues(list, siblings);
    const own = siblings.filter(({ in_profile }) => in_profile);
    this.firstNames = this.hasFirst ? own.map(({ name }) => name) : [];
  }

  pathOf(index) {
    if (this.hasFirst && index === 0) return this.outer;
    return join(this.path, index + (this.hasFirst ? 0 : 1));
  }

  /** Each has its `values`, and those of its parameters that are `swept`. */
  entries() {
    const added = valueAt(draft.params, this.path) ?? [];
    const beside = Object.entries(valueAt(draft.params, this.outer) ?? {});
    const first = Object.fromEntries(beside.filter(([name]) => this.firstNames.includes(name)));
    return (this.hasFirst ? [first, ...added] : added).map((values, index) => ({
      values,
      swept: Object.entries(draft.sweep).flatMap(([path, range]) => {
        const name = this.#nameWithin(index, path);
        return name ? [[name, range]] : [];
      }),
    }));
  }

  /** The changes to the draft that make these the entries. A sweep follows its entry. */
  changesFor(entries) {
    const values = entries.map((entry) => entry.values);
    let params = withValueAt(draft.params, this.path, values.slice(this.hasFirst ? 1 : 0));
    for (const name of this.firstNames) {
      params = withValueAt(params, join(this.outer, name), values[0][name]);
    }
    const before = this.entries();
    const isOwn = ([path]) => before.some((_, index) => this.#nameWithin(index, path));
    const moved = entries.flatMap(({ swept }, index) =>
      swept.map(([name, range]) => [join(this.pathOf(index), name), range]),
    );
    const others = Object.entries(draft.sweep).filter((each) => !isOwn(each));
    return { params, sweep: Object.fromEntries([...others, ...moved].slice(0, 2)) };
  }

  #nameWithin(index, path) {
    const start = this.pathOf(index) && `${this.pathOf(index)}.`;
    const name = path.startsWith(start) ? path.slice(start.length) : "";
    const isFirst = this.hasFirst && index === 0;
    return !isFirst || this.firstNames.includes(name.split(".")[0]) ? name : "";
  }
}
