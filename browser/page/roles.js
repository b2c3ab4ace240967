// What kind of thing an element is.

/** @type {Record<string, string>} */
const ARIA_ROLES = {
  button: 'button', link: 'link', textbox: 'field', searchbox: 'field', spinbutton: 'field', combobox: 'dropdown',
  listbox: 'listbox', checkbox: 'checkbox', menuitemcheckbox: 'checkbox', radio: 'radio', menuitemradio: 'radio',
  switch: 'switch', slider: 'slider', option: 'option', menuitem: 'option', treeitem: 'option', tab: 'tab',
};
/** @type {Record<string, string>} */
const INPUT_ROLES = {
  button: 'button', submit: 'button', reset: 'button', image: 'button', checkbox: 'checkbox', radio: 'radio',
  range: 'slider', file: 'file', hidden: '',
};
const BOX_ROLES = ['checkbox', 'radio', 'switch'];
const VALUE_ROLES = ['field', 'dropdown', 'listbox', 'slider', 'file', ...BOX_ROLES];
const PRESSED_ROLES = ['button', 'link', 'tab', 'option', ...BOX_ROLES];

/** The role of a control, or '' for any other element. */
const roleOf = memo((/** @type {Element} */ el) => {
  const given = el.getAttribute('role'), aria = given && ARIA_ROLES[given.trim().split(' ')[0]];
  if (aria) return aria;
  switch (el.localName) {
    case 'a': return 'link';
    case 'button': case 'summary': return 'button';
    case 'select': return 'dropdown';
    case 'textarea': return 'field';
    case 'input': return INPUT_ROLES[/** @type {HTMLInputElement} */ (el).type] ?? 'field';
    default: return isEditableRoot(el) ? 'field' : '';
  }
});

/** @param {Element} el */
const isField = el => VALUE_ROLES.includes(roleOf(el));

/** @param {Element} el */
const isBox = el => BOX_ROLES.includes(roleOf(el));

/** @param {Element} el */
const takesText = el => el instanceof HTMLTextAreaElement || el instanceof HTMLElement && el.isContentEditable ||
  el instanceof HTMLInputElement && INPUT_ROLES[el.type] === undefined;

/** From 1 to 6, or 0 for an element that is no heading. @param {Element} el */
function headingLevel(el) {
  if (/^h[1-6]$/.test(el.localName)) return Number(el.localName[1]);
  return el.getAttribute('role') === 'heading' ? Number(attr(el, 'aria-level')) || 2 : 0;
}

/** @param {Element} el */
const looksLikeHeading = el => !!nearestAbove(el, above => headingLevel(above) || above.matches('legend, caption, summary, dt')) ||
  Number(styleOf(el).fontWeight) >= 600 || parseFloat(styleOf(el).fontSize) >= 20 ||
  lineage(el).take(2).some(above => hasCodeName(above, /\b(title|heading|header)$/));

/** @param {Element} el */
const looksClickable = el => /pointer|grab|move/.test(styleOf(el).cursor) ||
  lineage(el).take(3).some(above => above.matches('[onclick], [draggable=true], [tabindex="0"], label'));

/** Whether an element has a box of its own, with a border or a ground, that the pointer can press. @param {Element} el */
const isDrawnAsButton = el => lineage(el).take(2).some(part => styleOf(part).cursor === 'pointer' &&
  (parseFloat(styleOf(part).borderLeftWidth) > 0 || alphaOf(styleOf(part).backgroundColor) > FAINTEST));

const ROW = 'tr, [role=row]';
const ITEM = `${ROW}, li, [role=listitem], [role=treeitem], [role=option], article, [role=article]`;
const TABLE = 'table, [role=table], [role=grid], [role=treegrid]';

/**
 * Regions by their markup and, for pages that use none, by the words that developers put in ids and classes.
 * @type {Record<string, [string, RegExp?]>}
 */
const REGIONS = {
  table: [TABLE, /\b(table|grid)$/],
  list: [`ul, ol, dl, [role=list], [role=listbox], [role=tree], [role=feed], ${TABLE}`, /\b(list|results|items)$/],
  form: ['form, [role=form], [role=search]', /\bform$/],
  menu: ['[role=menu], [role=menubar], [role=listbox], menu, nav, [role=navigation]', /\b(menu|dropdown)$/],
  dialog: ['dialog[open], [role=dialog], [role=alertdialog], [aria-modal=true], :popover-open', /(^|\b(?<!(has|with|open|show) ))(modal|dialog|popup|lightbox|drawer)\b(?! (open|trigger|toggle|button|btn|link))/],
  frame: ['iframe, frame'],
  sidebar: ['aside, [role=complementary]', /\b(side ?(bar|nav|panel|menu)|aside)$/],
  header: ['header, [role=banner]', /\b(header|masthead|top ?bar|nav ?bar)$/],
  footer: ['footer, [role=contentinfo]', /\bfooter$/],
  navigation: ['nav, [role=navigation], [role=menubar]', /\b(nav|nav ?bar|navigation|menu)$/],
  toolbar: ['[role=toolbar]', /\b(tool ?bar|tools)$/],
  canvas: ['canvas, svg', /\b(canvas|workspace)$/],
  message: ['[role=alert], [role=status], [aria-live=polite], [aria-live=assertive], output',
    /\b(toast|snack ?bar|notification|notice|flash|alert|message|msg|error|success|warning|feedback)s?(list|note)?\b/],
  spinner: ['[role=progressbar]:not([aria-valuenow]), progress:indeterminate, [aria-busy=true]', /\b(spinner|loader|loading|skeleton)$/],
  image: ['img, svg, canvas, [role=img]'],
  section: ['section, fieldset, details, aside, nav, form, article, main, [role=region], [role=group], [role=radiogroup], [role=tabpanel], [role=main]',
    /\b(section|panel|card|banner|widget)$/],
};

/** @param {Element} el @param {string} role */
function isRegion(el, role) {
  const [markup, names] = REGIONS[role] ?? [];
  if (!markup || el === document.body || el === document.documentElement) return false;
  return el.matches(markup) || !!names && !roleOf(el) && hasCodeName(el, names);
}

/** @param {Element} el */
function isDisabled(el) {
  const control = el instanceof HTMLLabelElement ? el.control ?? el : el;
  return !!nearestAbove(control, above => above.matches(':disabled:not(fieldset), [aria-disabled=true]') ||
    above.localName.includes('-') && above.hasAttribute('disabled')) || control.classList.contains('disabled');
}

/** true, false, or null for an element that cannot be checked. @param {Element} el */
function checkedState(el) {
  if (el instanceof HTMLInputElement && /^(checkbox|radio)$/.test(el.type)) return el.checked && !el.indeterminate;
  const given = el.getAttribute('aria-checked') ?? el.getAttribute('aria-pressed');
  return given === null ? null : given === 'true';
}

/** true, false, or null for an element that does not say. @param {Element} el */
function expandedState(el) {
  if (el instanceof HTMLDetailsElement) return el.open;
  for (const above of lineage(el).take(4)) {
    if (above.hasAttribute('aria-expanded')) return attr(above, 'aria-expanded') === 'true';
    if (above.localName === 'summary') return !!parentOf(above)?.hasAttribute('open');
    if (roleOf(above)) break;
  }
  return null;
}
