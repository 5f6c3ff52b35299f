// The answer as a file: CSV from the server, pictures from the chart on the page.

import { post } from "./api.js";
import { chartAsPng, chartAsSvg } from "./chart.js";
import { byId, element } from "./dom.js";
import { toRequest } from "./draft.js";
import { draft } from "./store.js";
import { toast } from "./toast.js";

const KEPT_MS = 60_000;

export function startDownloads() {
  for (const [suffix, make] of Object.entries({ csv, png: chartAsPng, svg: chartAsSvg })) {
    byId(suffix).addEventListener("click", () =>
      make().then(
        (blob) => save(blob, `${draft.game ?? "dice"}.${suffix}`),
        (error) => toast(`Could not make the file: ${error.message}.`),
      ),
    );
  }
}

async function csv() {
  const view = byId("views").querySelector(":checked").value;
  const reply = await post("csv", { ...toRequest(draft), view });
  if (reply.error) throw new Error(reply.error.message);
  return new Blob([reply.csv], { type: "text/csv" });
}

function save(blob, download) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
}
