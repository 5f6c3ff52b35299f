// Starts each part of the page.

import { startAnswer } from "./answer.js";
import { get } from "./api.js";
import { startBuilds } from "./builds.js";
import { redrawChart, startChart } from "./chart.js";
import { startCompletion } from "./completion.js";
import { startDialogs } from "./dialogs.js";
import { byId } from "./dom.js";
import { startDownloads } from "./downloads.js";
import { toDraft } from "./draft.js";
import { startEditor } from "./editor.js";
import { startExtras } from "./extras.js";
import { startForm } from "./form.js";
import { startGallery } from "./gallery.js";
import { startLibrary } from "./library.js";
import { navigate, startNavigation } from "./navigation.js";
import { startParameters } from "./parameters.js";
import { startPeek } from "./peek.js";
import { startRolls } from "./rolls.js";
import { startSharing } from "./sharing.js";
import { isEmbedded } from "./storage.js";
import { change, draft } from "./store.js";
import { startSweep } from "./sweep.js";
import { startTabs } from "./tabs.js";
import { startTheme } from "./theme.js";
import { startToasts } from "./toast.js";
import { startTyping } from "./typing.js";
import { startKeeping } from "./work.js";

document.body.classList.toggle("embedded", isEmbedded);
startTheme(redrawChart);
const shelves = await get("internal/examples.json");
const welcome = { question: shelves[0].examples[0].question };

byId("skip").addEventListener("click", () => byId(draft.game ? "question" : "program").focus());
startKeeping();
startTabs(welcome);
startEditor();
startTyping();
startCompletion();
startParameters();
startForm();
startSweep();
startExtras();
startBuilds();
startRolls();
startAnswer();
startChart();
startDownloads();
startDialogs();
startToasts();
startGallery(shelves);
startLibrary();
startSharing();
startPeek();

// On a slow line, the editor is there to type in before this script is.
const early = byId("program").value;
await startNavigation(welcome);
if (early) {
  navigate(toDraft({ question: { program: "" } }));
  change({ program: early });
}
