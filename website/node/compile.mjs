// node compile.mjs PYTHON PACKAGES: runs `bytecode.py` in Pyodide, whose bytecode it must be.

import { readFile } from "node:fs/promises";
import { pathToFileURL } from "node:url";

const [python, packages] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${python}/pyodide.mjs`));
const pyodide = await loadPyodide({ env: { PYTHONHASHSEED: "0", PYTHONDONTWRITEBYTECODE: "1" } });
pyodide.mountNodeFS("/python", python);
pyodide.mountNodeFS("/packages", packages);
pyodide.runPython(await readFile(new URL("bytecode.py", import.meta.url), "utf8"));
