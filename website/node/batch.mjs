// node website/node/batch.mjs SITE: `boxcars batch`, answered by a built site's own Python.

import { readdir, readFile } from "node:fs/promises";
import { createInterface } from "node:readline";
import { fileURLToPath, pathToFileURL } from "node:url";

const SECONDS = 60;

const releases = `${process.argv[2]}/releases`;
const [release] = await readdir(releases);
const { startPython } = await import(pathToFileURL(`${releases}/${release}/python.mjs`));
const read = async (path) => new Uint8Array(await readFile(path));
const python = await startPython({ site: "", seconds: SECONDS, locate: fileURLToPath, read });

for await (const line of createInterface({ input: process.stdin })) {
  if (line.trim()) process.stdout.write(`${await python.answer("ask", line)}\n`);
}
