// Shows the picture of a suggestion at full size.

import { find, on } from "./dom.js";

on("click", ".suggestion .thumbnail", (link, event) => {
  event.preventDefault();
  find("#viewer img", HTMLImageElement).src = find("img", HTMLImageElement, link).src;
  find("#viewer", HTMLDialogElement).showModal();
});
