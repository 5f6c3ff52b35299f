// Records in the browser's storage. They are users' data, so each states its format, and
// this must go on reading every format that it ever wrote. Other formats are left alone.

const FORMAT = 1;
const PREFIX = "boxcars:";

/** In a frame on someone's blog, the page shows one question and keeps nothing. */
export const isEmbedded = new URLSearchParams(location.search).has("embed");

/** Shared by every window, and kept for good. */
export const local = shelf("localStorage");
/** This window's own, and kept through a reload. */
export const session = shelf("sessionStorage");

export const newId = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

function shelf(name) {
  /** Storage may be full or damaged, and a browser that blocks cookies throws at its mention. */
  function attempt(use) {
    try {
      return isEmbedded ? null : use(window[name]);
    } catch {
      return null;
    }
  }
  const get = (key) =>
    attempt((storage) => {
      const { format, ...record } = JSON.parse(storage.getItem(PREFIX + key));
      return format === FORMAT ? record : null;
    });
  return {
    get,
    /** Whether it was stored. */
    set(key, record) {
      const text = JSON.stringify({ format: FORMAT, ...record });
      return attempt((storage) => storage.setItem(PREFIX + key, text)) !== null;
    },
    remove: (key) => attempt((storage) => storage.removeItem(PREFIX + key)),
    /** The records whose keys start so, each with its `key`. */
    list: (start) =>
      (attempt(Object.keys) ?? [])
        .filter((key) => key.startsWith(PREFIX + start))
        .map((key) => key.slice(PREFIX.length))
        .flatMap((key) => {
          const record = get(key);
          return record ? [{ ...record, key }] : [];
        }),
  };
}
