// The only script that runs in the page's own world, because timers, requests
// and listeners cannot be seen from an isolated one. It decides nothing: it
// reports to page/work.js through events on `performance`, an object that both
// worlds share and that document.open() leaves alone. It uses only built-ins
// that it took before the page ran, so the page may replace any of them.
(() => {
  const { apply, getOwnPropertyDescriptor } = Reflect;
  const { addEventListener, dispatchEvent } = EventTarget.prototype;
  const { composedPath } = Event.prototype;
  const { add, has } = WeakSet.prototype;
  const { get, set } = WeakMap.prototype;
  const { then } = Promise.prototype;
  const { exec } = RegExp.prototype;
  const Report = CustomEvent, Wrapper = Proxy, channel = performance;
  const currentEvent = getOwnPropertyDescriptor(window, 'event')?.get;

  /** @param {string} message fields separated by tabs */
  const tell = message => apply(dispatchEvent, channel, [new Report('approxima', { detail: message })]);

  /**
   * @param {any} owner
   * @param {string} method
   * @param {(original: Function, self: any, args: any[]) => any} around
   */
  function wrap(owner, method, around) {
    owner[method] = new Wrapper(owner[method], { apply: around });
  }

  let lastId = 0;

  /** @param {number|string} id @param {string} kind @param {number} delay @param {string} label */
  function started(id, kind, delay, label) {
    tell(`start\t${id}\t${kind}\t${delay}\t${(currentEvent && apply(currentEvent, window, [])?.type) ?? ''}\t${label}`);
  }

  /** @param {Promise<unknown>} promise @param {number} id */
  const followed = (promise, id) => apply(then, promise, [
    (/** @type {unknown} */ value) => { tell(`run\t${id}`); return value; },
    (/** @type {unknown} */ error) => { tell(`run\t${id}`); throw error; },
  ]);

  /** @param {unknown} body */
  const bodyText = body => typeof body === 'string' && body.length < 2000 ? body : '';

  for (const kind of ['Timeout', 'Interval']) {
    wrap(window, `set${kind}`, (original, self, args) => {
      const callback = args[0];
      if (typeof callback !== 'function') return apply(original, self, args);
      args[0] = (/** @type {unknown[]} */ ...rest) => {
        tell(`run\tt${timer}`);
        return apply(callback, window, rest);
      };
      const timer = apply(original, self, args);
      started(`t${timer}`, kind, +args[1] || 0, callback.name);
      return timer;
    });
    wrap(window, `clear${kind}`, (original, self, args) => {
      if (typeof args[0] === 'number') tell(`cancel\tt${args[0]}`);
      return apply(original, self, args);
    });
  }

  wrap(window, 'fetch', (original, self, args) => {
    const id = ++lastId, answer = apply(original, self, args);
    started(id, 'request', 0, `${args[1]?.method ?? args[0]?.method ?? 'GET'} ${args[0]?.url ?? args[0]}\t${bodyText(args[1]?.body)}`);
    return followed(answer, id);
  });
  for (const method of ['json', 'text', 'blob', 'arrayBuffer']) {
    wrap(Response.prototype, method, (original, self, args) => {
      const id = ++lastId, body = apply(original, self, args);
      started(id, 'body', 0, `GET ${self.url}`);
      return followed(body, id);
    });
  }

  const opened = new WeakMap();
  wrap(XMLHttpRequest.prototype, 'open', (original, self, args) => {
    apply(set, opened, [self, `${args[0]} ${args[1]}`]);
    return apply(original, self, args);
  });
  wrap(XMLHttpRequest.prototype, 'send', (original, self, args) => {
    const id = ++lastId, result = apply(original, self, args);
    if (self.readyState === 4) return result;
    started(id, 'request', 0, `${apply(get, opened, [self])}\t${bodyText(args[0])}`);
    // The page's own handlers may sit on any of these, and each must find the cause in place.
    const report = () => { if (self.readyState === 4 || self.readyState === 0) tell(`run\t${id}`); };
    apply(addEventListener, self, ['readystatechange', report, true]);
    apply(addEventListener, self, ['load', report, true]);
    apply(addEventListener, self, ['loadend', report, true]);
    return result;
  });

  wrap(WebSocket.prototype, 'send', (original, self, args) => {
    const id = ++lastId, result = apply(original, self, args);
    started(id, 'message', 0, bodyText(args[0]));
    apply(addEventListener, self, ['message', () => tell(`run\t${id}`), { once: true, capture: true }]);
    return result;
  });

  wrap(Element.prototype, 'attachShadow', (original, self, args) => {
    tell(args[0]?.mode === 'closed' ? 'shadow\tclosed' : 'shadow');
    return apply(original, self, args);
  });

  // A value that a script sets changes no attribute, yet it may be a secret that must be covered.
  for (const { prototype } of [HTMLInputElement, HTMLTextAreaElement]) {
    const property = getOwnPropertyDescriptor(prototype, 'value') ?? {};
    wrap(property, 'set', (original, self, args) => {
      tell('value');
      return apply(original, self, args);
    });
    Object.defineProperty(prototype, 'value', property);
  }

  const listening = new WeakSet(), hearingKeys = new WeakSet();
  const inputTypes = /^(click|dblclick|contextmenu|(mouse|pointer)(down|up)|touch(start|end)|input|change|submit|key(down|up))$/;
  const typingTypes = /^(key(down|press|up)|(before)?input|textInput|selectionchange)$/;
  wrap(EventTarget.prototype, 'addEventListener', (original, self, args) => {
    const result = apply(original, self, args);
    if (typeof args[0] === 'string' && apply(exec, inputTypes, [args[0]])) apply(add, listening, [self ?? window]);
    if (typeof args[0] === 'string' && apply(exec, typingTypes, [args[0]])) apply(add, hearingKeys, [self ?? window]);
    return result;
  });

  /** Tells how far above an event's target the nearest listener is. @param {string} type @param {(node: HTMLElement) => unknown} listens */
  const answerProbe = (type, listens) => apply(addEventListener, window, [type, (/** @type {Event} */ event) => {
    const path = apply(composedPath, event, []);
    for (let depth = 0; depth < path.length; depth++) {
      if (listens(/** @type {HTMLElement} */ (path[depth]))) {
        tell(`listener\t${depth}`);
        return;
      }
    }
    tell('listener\t-1');
  }, true]);
  answerProbe('approxima-probe', node => apply(has, listening, [node]) || node.onclick || node.ondblclick || node.onmousedown || node.onpointerdown ||
    node.oncontextmenu || node.onsubmit || node.oninput || node.onchange);
  answerProbe('approxima-probe-keys', node => apply(has, hearingKeys, [node]) || node.onkeydown || node.onkeypress || node.onkeyup ||
    node.onbeforeinput || node.oninput || node.onselectionchange);
})();
