/** @type {WeakMap<HTMLElement, number>} */
const starts = new WeakMap();

/** Counts on from the milliseconds in each data-elapsed. */
export function tick() {
  for (const clock of document.querySelectorAll("[data-elapsed]")) {
    if (!(clock instanceof HTMLElement)) continue;
    const start = starts.get(clock) ?? Date.now() - Number(clock.dataset.elapsed);
    starts.set(clock, start);
    const seconds = Math.floor((Date.now() - start) / 1000);
    const text = seconds < 60 ? `${seconds} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
    if (clock.textContent !== text) clock.textContent = text;
  }
}

/** @param {HTMLElement} clock */
export function restart(clock) {
  starts.set(clock, Date.now());
}

tick();
setInterval(tick, 250);
