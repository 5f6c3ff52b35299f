// boxcars in Pyodide. It runs in a Web Worker, and under Node for the tests.

import contents from "./python/contents.mjs";
import { loadPyodide } from "./python/pyodide.mjs";

const AT_START = ["pyodide.asm.wasm", "python_stdlib.zip", "packages.zip"];

/**
 * `locate` turns a file's URL into what this host's `read` and Pyodide take.
 * `loading(files, work)` is told of all work that waits for a download.
 */
export async function startPython({ site, seconds, locate, read, loading = (_, work) => work() }) {
  const place = (name) => locate(new URL(`python/${name}`, import.meta.url));
  const quiet = { messageCallback() {} };

  const [pyodide, browser] = await loading(AT_START, async () => {
    const [pyodide, packages] = await Promise.all([
      loadPyodide({ indexURL: place(""), stdout: console.warn, stderr: console.warn }),
      read(place("packages.zip")),
    ]);
    pyodide.unpackArchive(packages, "zip", { extractDir: pyodide.sitePackages });
    const { Browser } = pyodide.pyimport("boxcars.web.browser");
    return [pyodide, Browser(site, seconds, Object.keys(contents.libraries))];
  });

  function load(library) {
    const wheel = contents.libraries[library];
    return loading([wheel], async () => {
      const loaded = await pyodide.loadPackage(place(wheel), { ...quiet, errorCallback() {} });
      if (loaded.length === 0) throw new Error(`could not download ${wheel}`);
      browser.admit(library);
    });
  }

  async function answer(job, body) {
    for (;;) {
      const outcome = browser.attempt(job, body);
      const [reply, missing] = outcome.toJs();
      outcome.destroy();
      if (!missing) return reply;
      await load(missing);
    }
  }

  return { answer, load, obituary: browser.obituary, hasGrown: browser.has_grown };
}
