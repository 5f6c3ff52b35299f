// The answer as a file: CSV from the engine, pictures from the chart.

import { currentAnswer } from "./answer.js";
import { post } from "./api.js";
import { withPicture } from "./chart.js";
import { byId } from "./dom.js";
import { fileName, saveFile } from "./files.js";
import { inBrief } from "./names.js";
import { draft } from "./store.js";
import { toast } from "./toast.js";

const PICTURE_SCALE = 2;

export function startDownloads() {
  for (const [suffix, make] of Object.entries({ csv, png, svg })) {
    byId(suffix).addEventListener("click", async () => {
      try {
        const answer = await currentAnswer();
        const name = fileName(inBrief(draft), suffix);
        saveFile(await make(answer), name);
      } catch (error) {
        toast(`Could not make the file: ${error.message}.`);
      }
    });
  }
}

async function csv({ request, reply }) {
  const { error, csv } = await post("csv", { ...request, view: reply.view });
  if (error) throw new Error(error.message);
  return new Blob([csv], { type: "text/csv;charset=utf-8" });
}

async function png({ reply }) {
  const canvas = await withPicture(titled(reply), (view) => view.toCanvas(PICTURE_SCALE));
  return new Promise((resolve) => canvas.toBlob(resolve));
}

async function svg({ reply }) {
  const text = await withPicture(titled(reply), (view) => view.toSVG());
  return new Blob([text], { type: "image/svg+xml" });
}

function titled({ chart, title }) {
  if (!chart) throw new Error("this answer has no chart");
  return chart.title
    ? { ...chart, title: { ...title, text: [...title.text, chart.title] } }
    : { ...chart, title };
}
