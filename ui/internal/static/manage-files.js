// Adding files for an app's steps to upload.

import { call } from "./api.js";
import { find } from "./dom.js";
import { onSubmit } from "./manage-submit.js";
import { confirmed, toastOnNextPage } from "./notices.js";

const form = find("#file-form", HTMLFormElement);
const stored = new Set([...document.querySelectorAll("[data-path]")].map((line) => line.getAttribute("data-path")));

onSubmit(form, async () => {
  const folder = find("#file-folder", HTMLInputElement).value.trim().replace(/\/+$/, "");
  for (const file of find("#file-content", HTMLInputElement).files ?? []) {
    const path = folder ? `${folder}/${file.name}` : file.name;
    if (stored.has(path) && !(await confirmed(`There is a file “${path}” already. Replace it?`, "Replace it"))) continue;
    await call("PUT", `/apps/${form.dataset.app}/file?${new URLSearchParams({ path })}`, file);
    toastOnNextPage("Saved.");
  }
  location.reload();
});
