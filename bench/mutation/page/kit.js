// What the pages of the browser's test cases expect as /kit.js. Here it makes apps of them:
// an effect goes to the server, and the page shows the answer, so that a journey can check it.

/** @param {string} flag */
const has = flag => new URLSearchParams(location.search).has(flag);

/** A page's script is changed along with its markup, so it finds what has a new id or class. @param {string} selector */
const $ = selector => Reflect.get(window, 'renamed')?.get(selector) ?? document.querySelector(selector);

/** Likewise, an event on a new part of a button is the button's. @param {string | EventTarget} target @param {string} type @param {EventListener} handler */
function on(target, type, handler) {
  (typeof target === 'string' ? $(target) : target)?.addEventListener(type, (/** @type {Event} */ event) => {
    const control = event.target instanceof Element && event.target.closest('a, button');
    handler(control ? Object.defineProperty(event, 'target', { value: control, configurable: true }) : event);
  });
}

const answers = Object.assign(document.createElement('div'), { role: 'log' });

/** @param {string} effect */
async function did(effect) {
  const response = await fetch('/effect', { method: 'POST', body: effect });
  const textContent = response.ok ? await response.text() : 'Something went wrong';
  if (!answers.isConnected) document.body.append(answers);
  answers.append(Object.assign(document.createElement('p'), { textContent }));
}
