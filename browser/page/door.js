// What a document shows of signing in and out: journey.Door.

/** Begins a selector that stands for a part of the door. The part is sought anew each time, so it outlasts a redraw. */
const DOOR_PART = 'door ';
const WITH_PROVIDER = /\bsso\b|single sign|^(continue|weiter|continuer|continuar|continua) (with|mit|avec|con|com) /;
const BANNER_WORDS = /cookie|consent|gdpr|privacy|datenschutz/i;
/** Best first: the least consent that puts the banner away. */
const BANNER_ANSWERS = [
  /reject|decline|necessary|essential|ablehnen|notwendig|refuser|rechazar|rifiuta|weiger/,
  /accept|agree|allow|got it|understand|^ok(ay)?\b|akzept|zustimm|einverstanden|verstanden|acept|accett|aceit|akkoord|принять|同意/,
  /close|dismiss|^[×✕x]$|schlie|fermer|cerrar/,
];
const MOST_ENTRIES = 8;

/** Handed in by the Go side, which reads steps by the same words. */
let doorWords = { in: /$^/, onlyIn: /$^/, out: /$^/, inAddress: /$^/, outAddress: /$^/, rough: /$^/ };
let doorDocument = '';

/** @param {Element} el */
const leadsTo = el => el instanceof HTMLAnchorElement && !/^(#?$|javascript:)/.test(attr(el, 'href')) ? el.href : '';

/** What a control is called, also while it is out of sight. @param {Element} el */
const nameInSource = el => plain(isVisible(el) ? spokenName(el) : attr(el, 'aria-label') || el.textContent || attr(el, 'value') || attr(el, 'title')).trim();

/** The controls whose source speaks of signing in or out. Nothing is measured to find them. */
const doorControls = memo((/** @type {Document} */ _) => elementsIn(wholePage()).filter(el => (/^(link|button|option|tab)$/.test(roleOf(el)) || el.hasAttribute('onclick')) &&
  doorWords.rough.test([(el.textContent || /** @type {ShadowRoot} */ (el.getRootNode()).host?.textContent || '').trim().slice(0, 200), ...['href', 'aria-label', 'title', 'value'].map(name => attr(el, name))].join(' '))));

const exitsOnPage = () => doorControls(document).filter(el => doorWords.out.test(nameInSource(el)) || doorWords.outAddress.test(leadsTo(el).toLowerCase()));

/** @param {Stage|undefined} stage */
function entriesOnPage(stage) {
  const entries = doorControls(document).filter(el => el !== stage?.submit).flatMap(el => {
    const name = nameInSource(el), address = leadsTo(el), leadsIn = doorWords.inAddress.test(address.toLowerCase());
    // A link that is itself hidden has been switched off, while one in a closed menu is still on offer.
    if (!isVisible(el) && (!leadsIn || lineage(el).take(2).some(above => styleOf(above).display === 'none' && !above.matches('nav, ul, menu')))) return [];
    const isPlain = doorWords.onlyIn.test(name) || leadsIn && !OTHER_PURPOSE.test(name) && !doorWords.out.test(name) && !WITH_PROVIDER.test(name);
    return isPlain || doorWords.in.test(name) || WITH_PROVIDER.test(name) ? [{ el, name, address, plain: isPlain }] : [];
  });
  const worth = (/** @type {typeof entries[0]} */ entry) => 4 * Number(entry.plain) + 2 * Number(isVisible(entry.el)) + Number(doorWords.onlyIn.test(entry.name));
  return entries.sort((a, b) => worth(b) - worth(a)).slice(0, MOST_ENTRIES);
}

/** @param {Stage|undefined} stage */
function bannerButton(stage) {
  const isBanner = (/** @type {Element} */ el) => (isPinned(el) || el.matches(REGIONS.dialog[0]) || el === document.body && window !== top) &&
    !(stage && holds(el, stage.region)) && BANNER_WORDS.test(`${el.id} ${attr(el, 'class')} ${textOf(el)}`);
  const buttons = elementsIn(wholePage()).filter(el => roleOf(el) === 'button' || el.matches('a:not([href]), a[href="#"]')).slice(-300)
    .filter(el => isVisible(el) && nearestAbove(el, isBanner));
  return BANNER_ANSWERS.map(answer => buttons.find(button => answer.test(saidBy(button)))).find(Boolean) ?? (buttons.length === 1 ? buttons[0] : undefined);
}

/** @param {string} selector @returns {Match[]} */
function findDoorPart(selector) {
  const [, inDocument, part] = selector.split(' ');
  if (inDocument !== doorDocument) return [];
  const stage = likeliestStage();
  const el = part === 'banner' ? bannerButton(stage) : /^\d/.test(part) ? entriesOnPage(stage)[Number(part)]?.el : stage?.[/** @type {'submit'} */ (part)];
  return el ? [{ el, rank: 5 }] : [];
}

/** @param {Record<string, string>} words @param {string} inDocument tells this document from all others */
function readDoor(words, inDocument) {
  if (!doorDocument) {
    const opening = (/** @type {string} */ phrases) => new RegExp(`^[^\\p{L}]*(${phrases})(?![a-z])`, 'u');
    doorWords = {
      in: opening(words.in), out: opening(words.out), inAddress: new RegExp(words.inAddress), outAddress: new RegExp(words.outAddress),
      onlyIn: new RegExp(`^[^\\p{L}]*(${words.in})([^\\p{L}]*$| ?(/|\\||or) )`, 'u'),
      rough: new RegExp(`${words.in}|${words.out}|sessions?/new|sso|single sign|continu|weiter`, 'i'),
    };
  }
  doorDocument = inDocument;
  const stage = likeliestStage(), entries = entriesOnPage(stage), exits = exitsOnPage();
  /** @param {Element|undefined} el @param {string|number} part */
  const target = (el, part) => el && faceOf(el) ? { css: `${DOOR_PART}${inDocument} ${part}` } : null;
  const form = stage && formAround(stage.submit ?? stage.password ?? stage.username ?? stage.region);
  const action = stage?.submit?.getAttribute('formaction') ?? form?.getAttribute('action');
  return {
    rank: stage?.rank ?? 0, isForeign: [...location.ancestorOrigins].some(above => above !== origin),
    form: stage && {
      username: target(stage.username, 'username'), password: target(stage.password, 'password'), code: target(stage.code, 'code'), submit: target(stage.submit, 'submit'),
      sure: stage.sure, wantsMore: stage.wantsMore, action: action && URL.parse(action, document.baseURI)?.href || '',
      texts: stage.sure || stage.password ? [stage.region, ...regionsOfKind(wholePage(), 'message')].flatMap(piecesOf).slice(0, 50) : [],
    },
    entries: entries.map(({ el, ...entry }, at) => ({ ...entry, target: target(el, at) })),
    banner: stage || entries.length || window !== top ? target(bannerButton(stage), 'banner') : null,
    showsExit: exits.some(isVisible), hasExit: exits.length > 0,
    hasPassword: elementsIn(wholePage()).some(el => el instanceof HTMLInputElement && el.type === 'password' && !!faceOf(el)),
  };
}
