// Telling matches apart by where they stand and how they look.

/**
 * The matches that stand in the target's relation to any of the anchors.
 * @param {Match[]} anchors @param {Target} target @param {Node[]} roots
 * @param {(within: Node[]) => Match[]} findIn
 * @returns {Match[]}
 */
function relatedTo(anchors, target, roots, findIn) {
  const relation = target.relation ?? 'near';
  /** @type {Match[]|undefined} */
  let everywhere;
  return anchors.flatMap(anchor => {
    /** @param {Match[]} matches */
    const others = matches => matches.filter(({ el, parts, text }) => parts || text || !holds(el, anchor.el));
    if (relation === 'near' || relation === 'under') {
      const cells = relation === 'under' ? columnBelow(anchor.el) : null;
      const isHeading = relation === 'under' && looksLikeHeading(anchor.el) && !closestOf(anchor.el, ITEM);
      const item = itemAround(anchor.el);
      const region = cells ?? (isHeading ? nodesOf(sectionUnder(anchor.el)) : anchor.parts ?? [item]);
      const inside = bestOf(others(findIn(region)));
      // Rows and sections are fences: what lies beyond belongs to a neighbour.
      if (inside.length || cells || isHeading || item !== anchor.el && relation === 'near') {
        return (relation === 'near' && !target.ordinal ? nearestOf(inside, anchor.el, relation) : inside).map(match => ({ ...match, rank: match.rank + 200 }));
      }
    }
    everywhere ??= bestOf(findIn(roots));
    return nearestOf(others(everywhere).filter(({ el }) => distanceFrom(anchor.el, el, relation) < (relation === 'near' ? 120 : Infinity)), anchor.el, relation);
  });
}

/** The nearest match, together with those that it does not clearly beat. @param {Match[]} matches @param {Element} anchor @param {string} relation */
function nearestOf(matches, anchor, relation) {
  const distances = matches.map(({ el }) => distanceFrom(anchor, el, relation));
  const least = distances.reduce((a, b) => Math.min(a, b), Infinity);
  return matches.filter((_, index) => distances[index] <= least * 1.5 + 4);
}

/** The gap between two elements, or Infinity if the second is not in that direction. @param {Element} anchor @param {Element} el @param {string} relation */
function distanceFrom(anchor, el, relation) {
  const from = boxOf(anchor), to = boxOf(faceOf(el) ?? el), shared = overlap(from, to);
  const across = Math.max(0, shared.left - shared.right), down = Math.max(0, shared.top - shared.bottom);
  const onOneLine = shared.bottom - shared.top > 2;
  switch (relation) {
    case 'under': return to.top >= from.bottom - 4 ? down + 2 * across : Infinity;
    case 'above': return to.bottom <= from.top + 4 ? down + 2 * across : Infinity;
    case 'left-of': return onOneLine && to.right <= from.left + 4 ? across : Infinity;
    case 'right-of': return onOneLine && to.left >= from.right - 4 ? across : Infinity;
    default: return onOneLine ? across / 4 : 100 + down + across;
  }
}

/** @type {Record<string, [number, number]>} */
const HUES = { red: [345, 375], orange: [15, 45], yellow: [45, 70], green: [70, 170], blue: [185, 255], purple: [255, 300], pink: [300, 345] };

/** @param {string} colour @param {string} word */
function isColour(colour, word) {
  if (!colour.startsWith('rgb') || alphaOf(colour) < 0.3) return false;
  const [red, green, blue] = (colour.match(/[\d.]+/g) ?? []).map(Number);
  const spread = Math.max(red, green, blue) - Math.min(red, green, blue);
  if (spread < 30) return word.replace('gray', 'grey') === (red < 50 ? 'black' : red > 245 ? 'white' : 'grey');
  const hue = (Math.atan2(Math.sqrt(3) * (green - blue), 2 * red - green - blue) * 180 / Math.PI + 360) % 360;
  const [from, to] = HUES[word] ?? [0, 0];
  return hue >= from && hue < to || hue + 360 < to;
}

/** How many hints an element fits. @param {Element} el @param {string[]} hints */
function hintScore(el, hints) {
  if (!hints.length) return 0;
  const { x, y } = centreOf(boxOf(el)), style = styleOf(el);
  const upper = y + scrollY < document.documentElement.scrollHeight / 3 && y + scrollY < innerHeight / 3;
  /** @type {Record<string, boolean>} */
  const places = { left: x < innerWidth / 2, right: x > innerWidth / 2, top: upper, bottom: !upper && y + scrollY > innerHeight / 3 };
  return hints.filter(hint => places[hint] ?? [style.backgroundColor, style.color].some(colour => isColour(colour, hint))).length;
}

/** What settles a tie between matches of one rank, weightiest first. @param {Element} el @param {Target} target */
function edgeOf(el, target) {
  const wanted = target.name ?? '', form = /** @type {HTMLInputElement|null} */ (focusedElement())?.form;
  const noun = codeWords(target.noun ?? '').replace(/s$/, '');
  const merits = [
    target.signals && sharedMarks(el, target.signals).length,
    target.signals?.section && headingOver(el) === target.signals.section,
    // "+" and "-", or "Next" and "Next »", share a key.
    wanted && [textOf(el), ...ownNames(el)].some(label => plain(label) === plain(wanted)),
    wanted && isCalled(el instanceof HTMLInputElement && roleOf(el) === 'button' ? el.value : textOf(el), wanted),
    noun && !(noun in ROLE_FITS) && lineage(el).take(5).some(above => hasCodeName(above, new RegExp(`\\b${escaped(noun)}s?\\b`))),
    target.role === 'button' && !roleOf(el) && isDrawnAsButton(el),
    !wanted && el === focusedElement(),
    form && takesText(focusedElement() ?? el) && el.matches('button, [type=submit]') && /** @type {HTMLButtonElement} */ (el).form === form,
  ];
  return merits.reduce((/** @type {number} */ edge, merit) => 2 * edge + (merit ? 1 : 0), hintScore(el, target.hints ?? []));
}

/** Matches with one key do the same thing, so they are no tie. @param {Element} el */
function twinKey(el) {
  const link = closestOf(el, 'a[href]');
  return link instanceof HTMLAnchorElement && /^https?:/.test(link.href) && !/^#?$/.test(attr(link, 'href')) &&
    !link.matches('[onclick], [data-method], [role=button]') && link.href.replace(/#!?$/, '') !== location.href.replace(/#.*/, '') ? link.href : '';
}

/** The modal, or backdrop, that shuts off the rest of the page. */
const veilOver = memo((/** @type {Document} */ page) => {
  const modal = elementsIn(wholePage()).findLast(el => el.localName === 'dialog' && el.matches(':modal'));
  if (modal) return modal;
  const corner = elementAt({ x: 2, y: innerHeight - 2 });
  return nearestAbove(corner, el => el !== page.body && /fixed|absolute/.test(styleOf(el).position) && fillsViewport(el));
});

/** Drops the matches that lie behind a modal, if one lies in front of it. @param {Match[]} matches */
function unveiled(matches) {
  const veil = matches.length > 1 && veilOver(document);
  if (!veil) return matches;
  const inFront = matches.filter(({ el, rank }) => {
    const face = faceOf(el) ?? el, part = onScreenPart(face), hit = hasArea(part) && elementAt(centreOf(part));
    return rank > PLAIN_TEXT_RANK + 3 && (holds(veil, el) || (hit ? holds(face, hit) : closestOf(el, REGIONS.dialog[0])));
  });
  return inFront.length ? inFront : matches;
}

/** An element with the row that it is in, for a list of candidates. @param {Element} el */
function describeInPlace(el) {
  const around = visibleText([itemAround(el)], { without: inner => inner === el });
  const { x, y } = centreOf(boxOf(faceOf(el) ?? el));
  const heading = headingOver(el);
  const place = around && around !== textOf(el) ? ` beside "${shortened(around, 40)}"` : heading ? ` under "${shortened(heading, 40)}"` : '';
  return `${describe(el)}${place} at ${Math.round(x)},${Math.round(y)}`;
}

const LEAST_TEXT_LIKENESS = 0.4;

/** The controls and the texts that resemble a missing text. @param {string} wanted @param {Element[]} controls @param {Node[]} roots */
function similarTo(wanted, controls, roots) {
  /** @param {string} text */
  const isAlike = text => likeness(wanted, text.slice(0, 1000)) >= LEAST_TEXT_LIKENESS;
  // The source text is cheap to compare, and so thins out what has to be measured.
  const texts = elementsIn(roots).filter(el => [...el.childNodes].some(node => node instanceof Text && /\S/.test(node.data)))
    .slice(0, 5000).filter(el => isAlike(el.textContent ?? '')).slice(0, 100);
  return [...controls, ...texts].filter(el => isAlike(ownNames(el)[0] ?? placeholdersOf(el)[0] ?? ''));
}

/** What is on the page in place of a missing target. @param {Target} target @param {Purpose} purpose @param {Node[]} roots */
function nearestTo(target, purpose, roots) {
  const wanted = target.name ?? target.column ?? '', isRegionSought = purpose === 'scope' || purpose === 'value';
  const roles = purpose === 'option' ? ROLE_FITS.option[0] : fitsFor(target, purpose).flat();
  const pool = elementsIn(roots).filter(el => isRegionSought ? headingLevel(el) || el.matches('th, dt, label, tr > :first-child, li') : roles.includes(roleOf(el))).slice(0, 600);
  // Any button may be a missing one under a new name, but an unrelated element says nothing of a missing text.
  const isTextSought = wanted && (!target.role || target.role === 'message') && (purpose === 'presence' || target.quoted && (isRegionSought || purpose === 'element'));
  return innermost([...isTextSought ? similarTo(wanted, pool, roots) : pool, ...wanted ? holdersOf(roots, wanted).slice(0, 20).filter(el => !nearestAbove(el, roleOf)) : []])
    .filter(faceOf).map(el => ({ el, score: likeness(wanted, ownNames(el)[0] ?? placeholdersOf(el)[0] ?? '') }))
    .toSorted((a, b) => b.score - a.score).slice(0, 5).map(({ el, score }) => ({ label: describeInPlace(el), score }));
}

/** What a target that was not found may be after all, or ''. @param {Target} target @param {Node[]} roots */
function doubtAbout(target, roots) {
  if (hasWordlessRival(target, roots)) return 'one of the icons that have no label';
  return !target.anchor && findControls(target, roots, 'click').some(({ el }) => isLinkForButton(el, target)) ? 'the link of that name; if so, call it a link' : '';
}

/** Whether a control that shows no words may be the target, going by its id or class. @param {Target} target @param {Node[]} roots */
function hasWordlessRival(target, roots) {
  const words = codeWords(target.name ?? '').split(' ').filter(word => word.length > 3);
  return elementsIn(roots).some(el => {
    if (!PRESSED_ROLES.includes(roleOf(el)) || /\p{L}{2}/u.test(el.textContent ?? '') || labelsOf(el).length) return false;
    const labels = [attr(el, 'aria-label'), ...ownNames(el), ...titlesOf(el)].filter(label => /\p{L}{2}/u.test(label));
    // Nobody sees an aria-label, so words that are only part of one are a description.
    if (labels.length) return !target.quoted && isBox(el) && labels.some(label => hasPhrase(label, target.name ?? '')) && isVisible(el);
    return !isField(el) && elementsUnder(el).some(part => codeNames(part).some(code => code.split(' ').some(word => words.includes(word)))) && isVisible(el);
  });
}

/** Whether a described region is hidden or was removed, which shows that the description fits this page. @param {Target} target */
function hasTraceOf(target) {
  const pattern = roughly(target.name ?? target.noun ?? target.role ?? '');
  return [...elementsIn(wholePage()).filter(el => !isVisible(el) && isVisible(parentOf(el) ?? el)), ...removedElements].some(root =>
    target.name ? pattern.test(root.outerHTML.slice(0, 20_000)) : [root, ...root.querySelectorAll('*')].some(el => isRegion(el, target.role ?? '') || hasCodeName(el, pattern)));
}
