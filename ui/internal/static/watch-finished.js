// The page of a run that has ended.

import { on } from "./dom.js";
import { embedLogs } from "./watch-logs.js";
import { Player } from "./watch-player.js";

/** @type {Map<Element | null, Player>} */
const players = new Map();
for (const root of document.querySelectorAll(".player:has(.screen)")) {
  if (root instanceof HTMLElement) players.set(root, new Player(root));
}

/** @param {string} hash */
function openLinkedStep(hash) {
  const step = document.getElementById(hash.slice(1));
  if (!(step instanceof HTMLDetailsElement)) return;
  step.open = true;
  players.get(step.closest(".player"))?.openStep(step);
}
openLinkedStep(location.hash);
addEventListener("hashchange", () => openLinkedStep(location.hash));
// A link to the step that the address already names changes no hash.
on("click", ".verdict-step", (link) => openLinkedStep(link.getAttribute("href") ?? ""));

for (const image of document.querySelectorAll(".still img, .player-strip img")) {
  if (!(image instanceof HTMLImageElement)) continue;
  const leaveOut = () => image.toggleAttribute("data-missing", true);
  image.onerror = leaveOut;
  if (image.complete && !image.naturalWidth) leaveOut();
}

const logs = document.getElementById("logs");
if (logs) embedLogs(logs);
