// Starts each part of the page.

import { startAnswer } from "./answer.js";
import { get } from "./api.js";
import { startBuilds } from "./builds.js";
import { redrawChart, startChart } from "./chart.js";
import { byId } from "./dom.js";
import { startDownloads } from "./downloads.js";
import { startEditor } from "./editor.js";
import { startForm } from "./form.js";
import { startGallery } from "./gallery.js";
import { startParameters } from "./parameters.js";
import { startPeek } from "./peek.js";
import { startRolls } from "./rolls.js";
import { startSharing } from "./sharing.js";
import { draft } from "./store.js";
import { startSweep } from "./sweep.js";
import { startTabs } from "./tabs.js";
import { startTheme } from "./theme.js";

startTheme(redrawChart);
const [{ games }, shelves] = await Promise.all([get("api/games"), get("internal/examples.json")]);
const [welcome] = shelves[0].examples;

byId("skip").addEventListener("click", () => byId(draft.game ? "question" : "program").focus());
startTabs(games, welcome);
startEditor();
startParameters();
startForm(games);
startSweep();
startBuilds();
startRolls();
startAnswer();
startChart();
startDownloads();
startGallery(shelves);
startPeek();
await startSharing(
  welcome,
  games.map(({ name }) => name),
);
