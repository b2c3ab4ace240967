// Makes a new app's first journey and runs it. The overview then follows that run.

import { call } from "./api.js";
import { on } from "./dom.js";
import { toast } from "./notices.js";

/** @type {string | undefined} kept, so that a second try does not make a second journey */
let journeyID;

on("click", "#first-journey", async (button) => {
  if (button.ariaBusy) return;
  button.ariaBusy = "true";
  try {
    journeyID ??= (await call("POST", `/apps/${button.dataset.app}/journeys`, JSON.parse(button.dataset.journey ?? ""))).id;
    await call("POST", `/journeys/${journeyID}/runs`, {});
    location.reload();
  } catch (fault) {
    button.ariaBusy = null;
    toast(/** @type {Error} */ (fault).message, { bad: true });
  }
});
