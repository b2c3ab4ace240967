/** @import {Vocabulary} from "./editor-types.js" */
import { find } from "./dom.js";

/** @returns {Vocabulary} */
function parse() {
  return JSON.parse(find("#vocabulary", HTMLScriptElement).text);
}

/** What the app offers to its steps. It follows changes made in other tabs. */
export let vocabulary = parse();
document.addEventListener("refreshed", () => (vocabulary = parse()));
