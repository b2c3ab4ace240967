// Both designs share this script, so it finds elements by data attributes alone.

const toastMilliseconds = 2500;
let toastTimer = 0;

/** @param {string} message */
function showToast(message) {
  const toast = document.querySelector("[data-toast]");
  if (!toast) return;
  toast.textContent = message;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => toast.replaceChildren(), toastMilliseconds);
}

/** @param {HTMLFormElement} form */
async function addToCart(form) {
  const body = new URLSearchParams();
  for (const input of form.querySelectorAll("input")) body.append(input.name, input.value);
  form.ariaBusy = "true";
  try {
    const response = await fetch(form.action, { method: "POST", headers: { Accept: "application/json" }, body });
    /** @type {{message: string, count: number}} */
    const answer = await response.json();
    document.querySelector("[data-badge]")?.replaceChildren(String(answer.count));
    showToast(answer.message);
  } catch (error) {
    console.error(error);
    showToast("Something went wrong. Please try again.");
  } finally {
    form.ariaBusy = null;
  }
}

document.addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) {
    event.preventDefault();
  } else if ("add" in form.dataset) {
    event.preventDefault();
    addToCart(form);
  }
});

document.addEventListener("change", ({ target }) => {
  if (target instanceof HTMLSelectElement && "submit" in target.dataset) target.form?.requestSubmit();
});

const firstToast = document.querySelector("[data-toast]")?.textContent;
if (firstToast) showToast(firstToast);
