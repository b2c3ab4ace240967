// What every page does.

import { find, on } from "./dom.js";
import { sendFormsToAPI } from "./forms.js";
import { showCarriedToast, toast } from "./notices.js";
import { keepRegionsFresh } from "./regions.js";

sendFormsToAPI();
showCarriedToast();
setTimeout(keepRegionsFresh, 1000);

on("click", "[data-open]", (button) => {
  const dialog = find(`#${button.dataset.open}`, HTMLDialogElement);
  dialog.showModal();
  const first = dialog.querySelector("[autofocus]") ?? dialog.querySelector("input:not([type=hidden], [readonly]), select, textarea");
  if (first instanceof HTMLElement) first.focus();
});
on("click", "[data-close]", (button) => button.closest("dialog")?.close());
on("change", "form.filters select", (select) => select.closest("form")?.requestSubmit());

on("click", "#sign-out", async () => {
  const response = await fetch("/sign-out", { method: "POST" }).catch(() => null);
  if (response?.ok) location.assign("/sign-in");
  else toast("The server did not sign you out. Try again.", { bad: true });
});

on("click", "#theme", () => {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (root.dataset.theme === "system" ? system : root.dataset.theme) === "dark" ? "light" : "dark";
  // Switching back to the system's theme follows the system again.
  root.dataset.theme = next === system ? "system" : next;
  document.cookie = `approxima-theme=${root.dataset.theme}; path=/; max-age=31536000; samesite=strict`;
});
