// The calculators, as `GET /api/games` describes them, and the nested values that they take.
// A path such as `then.1.ap` names a value; its numbers count from 1.

import { get } from "./api.js";

export const { games } = await get("api/games");

export const calculator = (game) => games.find(({ name }) => name === game);
export const join = (...parts) => parts.filter(Boolean).join(".");
export const isMapping = (value) =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export function parameterAt(game, path) {
  const names = path.split(".").filter((part) => !isPlace(part));
  return names.reduce((outer, name) => named(outer?.parameters, name), calculator(game));
}

export function valueAt(params, path) {
  return steps(path).reduce(
    (outer, step) => (typeof outer === "object" ? outer?.[step] : undefined),
    params,
  );
}

/** A copy with another value at that path. An undefined one is left out, as is what it empties. */
export function withValueAt(params, path, value) {
  const put = (outer, [step, ...rest]) => {
    if (step === undefined) return value;
    const inner = put(outer?.[step], rest);
    if (Array.isArray(outer)) return outer.with(step, inner ?? {});
    const copy = { ...outer, [step]: inner };
    if (inner === undefined || inner?.length === 0) delete copy[step];
    return Object.keys(copy).length > 0 ? copy : undefined;
  };
  return put(params, steps(path)) ?? {};
}

/** Parameters from a link or a file, under the names and in the places that the form looks in. */
export function tidied(game, params) {
  if (!game) return params;
  let tidy = renamed(calculator(game), params);
  for (const [path, value] of Object.entries(tidy)) {
    const outer = path.split(".").slice(0, -1).join(".");
    const held = valueAt(tidy, outer) ?? (/\d/.test(outer) ? null : {});
    if (!outer || !parameterAt(game, path) || !isMapping(held)) continue;
    const { [path]: _, ...others } = tidy;
    tidy = withValueAt(others, path, value);
  }
  return tidy;
}

/** The parameter that is given in the place of this one, which then keeps its value for later. */
export function replacementOf({ name }, siblings, values, isSwept) {
  return siblings.find(
    (other) => other.replaces === name && (other.name in values || isSwept(other.name)),
  );
}

/** The parameters without those that are set aside. */
export function inEffect({ game, sweep }, params) {
  const narrowed = (values, { parameters }, path) => {
    if (Array.isArray(values))
      return values.map((x, i) => narrowed(x, { parameters }, join(path, i + 1)));
    if (!parameters || !isMapping(values)) return values;
    const isSwept = (name) => join(path, name) in sweep;
    const entries = Object.entries(values)
      .filter(([name]) => !replacementOf({ name }, parameters, values, isSwept))
      .map(([name, value]) => [
        name,
        narrowed(value, named(parameters, name) ?? {}, join(path, name)),
      ]);
    return Object.fromEntries(entries);
  };
  return narrowed(params, calculator(game) ?? {}, "");
}

/** Whether the entries of this list follow a first one, whose values stand beside the list. */
export function continues(list, siblings) {
  const own = siblings.filter(({ in_profile }) => in_profile);
  return (
    list.kind === "profiles" &&
    own.length > 0 &&
    own.every(({ name }) => named(list.parameters, name))
  );
}

function renamed({ parameters }, values) {
  if (!parameters || !isMapping(values)) return values;
  const entries = Object.entries(values).map(([key, value]) => {
    const parameter =
      named(parameters, key) ?? parameters.find(({ aliases }) => aliases?.includes(key));
    if (parameter?.kind !== "profiles")
      return [parameter?.name ?? key, renamed(parameter ?? {}, value)];
    return [parameter.name, [value ?? []].flat().map((entry) => renamed(parameter, entry))];
  });
  return Object.fromEntries(entries.filter(([, value]) => value !== null));
}

const named = (parameters, name) => parameters?.find((parameter) => parameter.name === name);
const isPlace = (part) => /^\d+$/.test(part);
const steps = (path) =>
  path
    .split(".")
    .filter(Boolean)
    .map((part) => (isPlace(part) ? part - 1 : part));
