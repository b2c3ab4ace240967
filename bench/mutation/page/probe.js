// Finds the steps' elements by their selectors, makes the mutation before the page is drawn,
// and tells the server of input that reaches any other element.

/** @param {HTMLElement} el @param {Step} step @returns {Spot} */
function spotOf(el, step) {
  const isControl = !step.shows && !step.lacks, isField = isControl && el.matches('input, select');
  const isPressed = isControl && !isField && !step.select;
  const row = step.row ? upFrom(el).find(above => textsIn(above).some(text => text.data.trim() === step.row)) ?? null : null;
  const block = row ?? upFrom(el).find(above => above.matches('form, dl, tr, nav, fieldset, dialog, section, [role=log], [data-toast]')) ?? el.parentElement ?? el;
  return { el, step, isControl, isField, isPressed, caption: isPressed ? el : labelsOf(el)[0] ?? null, row, block };
}

const found = TRIAL.steps.map(() => new WeakSet());

/** The steps' elements that have appeared since the last call. One that two steps mean is the first's. */
function newSpots() {
  return TRIAL.steps.flatMap((step, index) => {
    if (step.also) for (const el of inside(document.body, step.also)) meant.add(el);
    if (!step.on || TRIAL.steps.slice(0, index).some(earlier => earlier.on === step.on && earlier.shows === step.shows)) return [];
    const fresh = inside(document.documentElement, step.on).filter(el => !found[index].has(el) && !decoys.has(el) && el.textContent.includes(step.shows));
    return fresh.map(el => {
      const spot = spotOf(el, step);
      found[index].add(el);
      if (spot.isControl) for (const part of [el, ...labelsOf(el)]) meant.add(part);
      return { spot, place: index + 1 };
    });
  });
}

/** @param {Spot} spot @param {number} place */
const fittingAt = (spot, place) => [HARMLESS, BREAKAGES].flatMap(catalogue => Object.entries(catalogue).flatMap(([kind, variants]) =>
  Object.keys(variants).filter(variant => variants[variant](spot)).map(variant => ({ kind, variant, place, breaks: catalogue === BREAKAGES }))));

function mutate() {
  const { kind, variant, place } = TRIAL.mutation, spots = newSpots();
  if (!kind && spots.length) tell('fitting', JSON.stringify(spots.flatMap(one => fittingAt(one.spot, one.place))));
  for (const { spot } of spots.filter(one => one.place === place)) {
    const change = { ...HARMLESS, ...BREAKAGES }[kind]?.[variant]?.(spot);
    if (!change) continue;
    const before = document.body.outerHTML;
    change();
    // What the change itself has made is not changed again.
    newSpots();
    if (document.body.outerHTML !== before) tell('effect');
  }
}

document.documentElement.hidden = true;
addEventListener('DOMContentLoaded', () => {
  mutate();
  document.documentElement.hidden = false;
  new MutationObserver(mutate).observe(document.body, { childList: true, subtree: true, characterData: true });
});

for (const type of ['click', 'input']) {
  addEventListener(type, event => {
    // Enter in a field clicks the form's button, and the form's request speaks for that.
    if (!event.isTrusted || event instanceof MouseEvent && !event.detail) return;
    const path = event.composedPath().filter(part => part instanceof Element);
    if (path.some(part => meant.has(part)) && !path.some(part => decoys.has(part))) return;
    swallow(event);
    tell('stray', `${type} on ${/** @type {Element} */ (path[0].cloneNode()).outerHTML} ${path[0].textContent.trim().slice(0, 40)}`);
  }, true);
}
