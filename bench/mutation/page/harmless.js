// Changes after which a person would still do each step as it is worded, with the same result.

/** Gives every class a generated name, and the style sheets with it. @param {HTMLElement[]} elements */
function hashClasses(elements) {
  const names = new Set(elements.flatMap(el => [...el.classList]));
  for (const rule of [...document.styleSheets].flatMap(sheet => [...sheet.cssRules])) {
    if (rule instanceof CSSStyleRule) rule.selectorText = rule.selectorText.replace(/\.([\w-]+)/g, (all, name) => names.has(name) ? `:is(${all}, .css-${hashed(name)})` : all);
  }
  for (const el of elements) {
    for (const name of el.classList) if (!renamed.has(`.${name}`)) renamed.set(`.${name}`, el);
    el.className = [...el.classList].map(name => `css-${hashed(name)}`).join(' ') || `css-${hashed(el.localName)}`;
  }
}

/** @param {HTMLElement} el @param {string} id */
function changeId(el, id) {
  for (const label of labelsOf(el)) if (label.htmlFor) label.htmlFor = id;
  for (const user of inside(document.body, `[aria-labelledby~="${el.id || id}"]`)) {
    user.setAttribute('aria-labelledby', user.getAttribute('aria-labelledby')?.split(' ').map(part => part === el.id ? id : part).join(' ') ?? '');
  }
  dropId(el);
  el.setAttribute('id', id);
}

/** @param {Element} el @returns {HTMLLabelElement[]} */
const labelsOf = el => [...Reflect.get(el, 'labels') ?? []];

/** The label that stands apart from a field. @param {Spot} spot */
const looseLabel = ({ el, isField, caption }) => isField && caption && !caption.contains(el) && el.checkVisibility({ opacityProperty: true }) && caption;

/** @param {Spot} spot @param {boolean} hasRoles */
function tableAsDivs({ el }, hasRoles) {
  const table = el.closest('table');
  return table && (() => {
    /** @param {Element} part @param {string} role @param {string} css */
    const redraw = (part, role, css) => Object.assign(retag(part, 'div', css), hasRoles && role ? { role } : {}).classList.add(`grid-${role || 'group'}`);
    for (const cell of inside(table, 'td, th')) redraw(cell, cell.closest('thead') ? 'columnheader' : 'cell', 'flex: 1 1 0; min-width: 0; padding: 6px');
    for (const row of inside(table, 'tr')) redraw(row, 'row', 'display: flex; align-items: center');
    for (const group of inside(table, 'thead, tbody')) redraw(group, 'rowgroup', '');
    redraw(table, 'table', '');
  });
}

/** @param {Element} parent */
const reverse = parent => parent.append(...[...parent.children].reverse());
/** What may be moved or wrapped without tearing a table or a list. @param {Spot} spot */
const isFree = ({ el, step }) => !el.matches('td, li, dd') && !step.lacks;
/** @param {Spot} spot */
const isPlainButton = ({ el, isPressed }) => isPressed && el.matches('button');
/** @param {Spot} spot */
const isNamed = ({ isControl, el, caption }) => isControl && !!(caption || el.ariaLabel);

/** @param {Spot} spot @param {string} css */
const hiddenTwin = (spot, css) => spot.isControl && (() => {
  const holder = html(`<div style="${css}"></div>`);
  holder.append(...[...new Set([startOf(spot), spot.caption?.contains(spot.el) ? spot.caption : spot.el])].map(decoyOf));
  startOf(spot).before(holder);
});

/** @type {Catalogue} */
const HARMLESS = {
  classes: {
    hashed: ({ el, block }) => () => hashClasses([...new Set([...upFrom(el), ...inside(block, ':not(svg, svg *)')])]),
    utilities: ({ el }) => () => {
      for (const part of upFrom(el)) part.classList.add('relative', 'disabled:opacity-50', 'aria-selected:font-bold', 'print:hidden', 'data-[loading]:animate-pulse', 'overflow-hidden', 'invalid:border-red-500');
    },
    dropped: ({ el, step }) => !!el.className && !step.lacks && !el.matches('[data-toast]') && (() => el.removeAttribute('class')),
    'state-on-the-row': ({ row }) => row && (() => row.classList.add(pick(['is-featured', 'card--highlight', 'odd', 'has-badge']))),
  },
  ids: {
    generated: ({ el }) => () => changeId(el, pick([`:r${dice % 97}:`, `mui-${dice % 9973}`, `ember${dice % 997}`])),
    renamed: ({ el }) => el.id && (() => changeId(el, `${pick(['main', 'form', 'app'])}-${el.localName}-control`)),
    'test-ids': ({ block }) => () => [block, ...inside(block, '*')].forEach(part => part.setAttribute('data-testid', `ui-${part.localName}`)),
    swapped: ({ el }) => {
      const other = el.id && inside(document.body, `${el.localName}[id]`).find(one => one !== el);
      return other && (() => {
        const [mine, theirs] = [el.id, other.id];
        changeId(el, 'swapping');
        changeId(other, mine);
        for (const label of labelsOf(el)) if (label.htmlFor) label.htmlFor = theirs;
        el.setAttribute('id', theirs);
      });
    },
  },
  wrappers: {
    nested: spot => isFree(spot) && (() => wrap(spot.el, html('<div style="display: inline-block"><div><div></div></div></div>'))),
    'around-each-part': ({ block }) => !block.matches('body, tr, ul, dl') && (() => {
      for (const part of inside(block, ':scope > :not(legend)')) wrap(part, html('<div class="stack-item"></div>'));
    }),
    'around-each-row': ({ row }) => row && !row.matches('tr, li') && (() => {
      for (const peer of inside(row.parentElement ?? row, `:scope > ${row.localName}`)) wrap(peer, html('<div class="slot"><div class="motion"></div></div>'));
    }),
    'words-in-spans': ({ el, caption, step, isControl }) => {
      const [text] = isControl && !caption || step.lacks ? [] : textsIn(caption ?? el);
      return text && (() => text.replaceWith(Object.assign(document.createElement('span'), { innerHTML: text.data.replace(/[^\s.]+/g, '<span>$&</span>') })));
    },
    'web-component': spot => isFree(spot) && (() => {
      wrap(spot.el, html('<ui-box></ui-box>')).attachShadow({ mode: pick(['open', 'closed']) }).innerHTML = '<div style="display: inline-block"><slot></slot></div>';
    }),
    icon: ({ el, isPressed }) => isPressed && (() => el.prepend(html(pick([
      '<svg aria-hidden="true" width="14" height="14" style="display: inline; margin: 0"><circle cx="7" cy="7" r="6"/></svg>',
      '<span aria-hidden="true" class="material-icons" style="display: inline-block; width: 14px; overflow: hidden">arrow_forward</span>',
    ])))),
  },
  markup: {
    'button-as-link': spot => isPlainButton(spot) && (() => standIn(spot.el, '<a href="#" role="button"></a>')),
    'button-as-div': spot => isPlainButton(spot) && (() => standIn(spot.el, '<div tabindex="0" style="display: inline-block; cursor: pointer; border: 1px solid; padding: 4px"></div>')),
    'link-as-button': ({ el, isPressed }) => isPressed && el.matches('a') && (() => standIn(el, '<button type="button"></button>')),
    'aria-table': spot => tableAsDivs(spot, true),
    'table-of-divs': spot => tableAsDivs(spot, false),
    'label-around': spot => {
      const label = looseLabel(spot);
      return label && (() => {
        label.removeAttribute('for');
        label.append(' ', spot.el);
      });
    },
    'label-as-text': spot => {
      const label = looseLabel(spot);
      return label && (() => meant.add(retag(label, 'span')));
    },
    'label-as-placeholder': spot => {
      const label = spot.step.fill && looseLabel(spot);
      return label && (() => {
        spot.el.setAttribute('placeholder', textsIn(label)[0].data.trim());
        label.remove();
      });
    },
    'list-as-divs': ({ el }) => {
      const list = el.closest('dl');
      return list && (() => {
        for (const term of inside(list, 'dt')) {
          const value = /** @type {Element} */ (term.nextElementSibling), pair = wrap(term, html('<div style="display: flex; gap: 24px"></div>'));
          pair.append(value);
          for (const part of [term, value]) retag(part, 'span');
        }
        retag(list, 'div');
      });
    },
    'card-as-divs': ({ row }) => row?.matches('article, fieldset') && (() => {
      for (const title of inside(row, 'h2, legend')) retag(title, 'div', 'font-weight: bold');
      retag(row, 'div');
    }),
    decorated: ({ caption, isField }) => caption && (() => reword(caption, text => isField ? pick([`${text} *`, `${text}:`]) : pick([`${text} →`, `+ ${text}`, text.toUpperCase(), `${text}…`]))),
  },
  order: {
    rows: ({ row }) => {
      const holder = row && upFrom(row).find(part => part.matches('tr, article, li, .col, #soup > *'))?.parentElement;
      return holder && holder.childElementCount > 1 && (() => reverse(holder));
    },
    columns: ({ el }) => {
      const table = el.closest('table:has(thead)');
      return table && (() => inside(table, 'tr').forEach(reverse));
    },
    'within-the-card': ({ row }) => row?.matches('article, .card') && (() => reverse(row)),
    buttons: ({ el, isPressed }) => {
      const other = [el.previousElementSibling, el.nextElementSibling].find(peer => peer?.localName === el.localName);
      return isPressed && other && (() => other === el.nextElementSibling ? other.after(el) : other.before(el));
    },
    options: ({ el }) => el instanceof HTMLSelectElement && (() => {
      const { value } = el;
      reverse(el);
      el.value = value;
    }),
    panels: ({ el }) => {
      const holder = el.closest('.columns, .pairs, .masthead, .filters');
      return holder && (() => reverse(holder));
    },
    'label-and-value-pairs': ({ el }) => {
      const list = el.closest('dl:has(dt ~ dt), tbody:has(th)');
      return list && (() => list.append(...[...list.children].slice(0, list.localName === 'dl' ? 2 : 1)));
    },
  },
  layout: {
    'below-the-fold': ({ block }) => block !== document.body && !block.matches('tr, [data-toast]') && (() => restyle(block, 'margin-top: 1400px')),
    'sticky-bars': ({ isControl }) => isControl && (() => {
      if (document.querySelector('.sticky-bar')) return;
      document.body.prepend(html('<div class="sticky-bar" style="position: sticky; top: 0; z-index: 5; height: 120px; flex: none; background: #eee">Free delivery this week</div>'));
      document.body.append(html('<div style="height: 220px; flex: none"></div>'), html('<div style="position: fixed; inset: auto 0 0; height: 200px; background: #ddd">We use cookies <button type="button">Got it</button></div>'));
    }),
    'scrolling-box': ({ block }) => !block.matches('body, tr, li, [data-toast], dialog') && (() => {
      wrap(block, html('<div style="max-height: 160px; overflow: auto"></div>')).prepend(html('<div style="height: 300px"></div>'));
    }),
    'right-to-left': ({ block }) => () => { block.dir = 'rtl'; },
    larger: ({ block }) => () => restyle(block, 'zoom: 1.4'),
  },
  timing: {
    'appears-late': ({ el, step }) => !step.brief && !step.lacks && (() => {
      restyle(el, 'display: none');
      setTimeout(() => el.style.removeProperty('display'), DELAY);
    }),
    'enabled-late': ({ el, isControl }) => isControl && el.matches('button, input, select') && (() => {
      el.toggleAttribute('disabled', true);
      setTimeout(() => el.toggleAttribute('disabled', false), DELAY);
    }),
    'loading-overlay': ({ step }) => !step.brief && (() => {
      const overlay = html('<div style="position: fixed; inset: 0; z-index: 99; background: #fffc; padding: 40vh 45vw">Loading…</div>');
      document.body.append(overlay);
      setTimeout(() => overlay.remove(), DELAY);
    }),
    'slides-in': ({ block, step }) => !step.brief && (() => {
      block.animate({ transform: ['translateY(120px)', 'none'], opacity: [0, 1] }, DELAY);
      tell('effect');
    }),
    'slow-handler': ({ el, isPressed }) => isPressed && (() => intercept(el, 'click', event => {
      swallow(event);
      setTimeout(() => el.click(), DELAY / 2);
    })),
    'shifted-by-a-banner': ({ isControl }) => isControl && (() => setTimeout(() => {
      document.body.prepend(html('<div style="height: 60px; flex: none">Our app is out</div>'));
      tell('effect');
    }, DELAY / 8)),
    'polling-and-a-clock': ({ block }) => () => {
      const clock = html('<div>Updated 0 s ago</div>');
      (block.closest('main') ?? document.body).append(clock);
      setInterval(() => fetch('/probe/poll').then(() => { clock.textContent = `Updated ${Math.round(performance.now() / 1000)} s ago`; }), 400);
    },
  },
  decoys: {
    'hidden-twin': spot => hiddenTwin(spot, pick(['display: none', 'visibility: hidden; position: absolute', 'height: 0; overflow: hidden'])),
    'twin-in-a-closed-drawer': spot => hiddenTwin(spot, 'position: fixed; top: 0; left: 0; width: 300px; transform: translateX(-110%)'),
    'similar-name': spot => isNamed(spot) && (() => startOf(spot).before(similarTo(spot), ' ')),
    'similar-row': ({ row, step }) => row && (() => row.before(similarRow(row, step.row))),
    'name-in-prose': ({ caption, block }) => caption && (() => {
      (block.closest('main') ?? document.body).prepend(html(`<p>Tip: use <b>${textsIn(caption)[0].data.trim()}</b> when you are ready.</p>`));
    }),
    'same-link-in-the-footer': ({ el, isPressed }) => isPressed && el.matches('a[href^="/"]') && (() => {
      const twin = /** @type {HTMLElement} */ (el.cloneNode(true));
      meant.add(twin);
      document.querySelector('footer')?.append(' ', twin);
    }),
    'similar-value': ({ el, step }) => {
      const label = el.previousElementSibling;
      return step.whole && label instanceof HTMLElement && label.matches('dt, th') && (() => {
        const pair = [label, el].map(decoyOf);
        reword(pair[0], text => pick([`${text} last month`, `Estimated ${text.toLowerCase()}`]));
        reword(pair[1], text => /\d/.test(text) ? '$7.00' : 'Unknown');
        if (label.localName === 'dt') label.before(...pair);
        else label.parentElement?.insertAdjacentElement('beforebegin', document.createElement('tr'))?.append(...pair);
      });
    },
    'similar-option': ({ el, step }) => el instanceof HTMLSelectElement && (() => {
      const { value } = el;
      el.prepend(new Option(`${step.select} (islands)`, 'other'));
      el.value = value;
    }),
    'hidden-text': ({ el, step }) => step.lacks && (() => el.append(html(`<div hidden>${step.lacks}</div>`))),
  },
};
