import { find } from "./dom.js";

// Each filter reads the whole log, so it waits for a pause in the typing.
const typingPause = 150;

/**
 * Fills a section from the page of a run's logs, and again as its filters change.
 * @param {HTMLElement} section
 */
export async function embedLogs(section) {
  let loading = new AbortController();
  /**
   * @param {string} query
   * @param {string} selector of the part to take
   */
  const load = async (query, selector) => {
    loading.abort();
    loading = new AbortController();
    const html = await fetch(`${section.dataset.from}${query}`, { signal: loading.signal }).then((response) => response.text()).catch(() => "");
    const fresh = new DOMParser().parseFromString(html, "text/html").querySelector(selector);
    if (fresh) find(selector, HTMLElement).replaceChildren(...fresh.children);
  };
  await load("", "#logs");
  const form = section.querySelector("form");
  if (!form) return;

  find("button", HTMLElement, form).hidden = true;
  let typing = 0;
  /** @param {Event} event */
  const filter = (event) => {
    event.preventDefault();
    const query = new URLSearchParams([...new FormData(form)].map(([name, value]) => [name, String(value)]));
    clearTimeout(typing);
    typing = setTimeout(() => load(`?${query}`, "#log-lines"), typingPause);
  };
  form.addEventListener("input", filter);
  form.addEventListener("submit", filter);
  section.addEventListener("click", async (event) => {
    const link = event.target instanceof Element && event.target.closest(".pager a");
    if (!(link instanceof HTMLAnchorElement)) return;
    event.preventDefault();
    await load(link.search, "#log-lines");
    const next = section.querySelector(`.pager [rel=${link.rel}]`) ?? section.querySelector(".pager a");
    if (next instanceof HTMLElement) next.focus({ preventScroll: true });
    section.scrollIntoView();
  });
}
