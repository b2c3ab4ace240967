// Telling a sign-in form from the other forms of a page. Its shape and markup
// come first, so that it is found in any language; words settle what they leave open.

const OTHER_PURPOSE = /sign ?up|regist|create|\bjoin\b|\badd\b|invite|\bsave\b|change|update|reset|recover|delete|subscribe|\bnew (user|account|password)|erstellen|anlegen|speichern|ändern|hinzufügen|inscri|créer|ajouter|modifier|\bcrear?\b|criar|guardar|salvar?\b|cambia|alterar|opslaan|wijzig|регистр|созда|сохран|измен|注册|保存|修改|登録|変更|가입/;
const OTHER_CODE = /sign ?up|regist|subscribe|newsletter|(change|reset|forgot|new) password|password (change|reset)|(create|add|new) (user|account)/;
const GO_ON = /^(next|continue|submit|verify|confirm|ok|go|weiter|bestätigen|suivant|continuer|valider|siguiente|continuar|verificar|avanti|continua|volgende|далее|次へ|下一步|다음)(?![a-z])/;
const SIDE_BUTTON = /\b(show|hide|reveal|toggle|forgot|cancel|back|close|resend|help|clear)\b/;
const USER_FIELD = /user|login|e ?mail|account|identifi|benutzer|usuario|utilisateur|\buid\b/;
const CODE_FIELD = /\b(t?otp|2fa|mfa|one ?time|two ?factor|authenticator|(verification|authentication|\d ?digit) code)\b/;

/**
 * @typedef {object} Stage
 * @property {HTMLInputElement} [username]
 * @property {HTMLInputElement} [password]
 * @property {HTMLInputElement} [code]
 * @property {Element} [submit]
 * @property {Element} region
 * @property {boolean} sure
 * @property {boolean} wantsMore
 * @property {number} rank
 */

/** @param {Element} el */
const saidBy = el => plain(spokenName(el)).trim();

/** All that a field is called, by people and by code. @param {Element} el */
const namesOfField = el => [saidBy(el), ...['name', 'id', 'autocomplete'].map(name => codeWords(attr(el, name)))].join(' | ');

/** @param {Element} el */
const formAround = el => /** @type {HTMLInputElement} */ (el).form ?? nearestAbove(el, above => above.matches(`form, [role=form], ${REGIONS.dialog[0]}`)) ?? document.body;

/** @param {Element} el @returns {el is HTMLInputElement} */
const isDoorField = el => el instanceof HTMLInputElement && /^(text|email|tel|number|password)$/.test(el.type) && attr(el, 'aria-hidden') !== 'true' && !!faceOf(el) &&
  !el.matches('[role=searchbox], [role=search] *, search *, [name=q]') && !hasCodeName(el, /\b(search|query)\b/);

/** @param {Element} el */
function maySubmit(el) {
  const role = roleOf(el);
  if (role !== 'button' && (role !== 'link' || !el.matches(':not([href]), [href="#"], [href^=javascript]')) || !isVisible(el)) return false;
  const said = saidBy(el);
  if (role === 'link') return doorWords.in.test(said) || GO_ON.test(said);
  return !el.matches('[type=reset], [aria-pressed], summary') && !SIDE_BUTTON.test(said) && (/\p{L}/u.test(said) || el.matches('[type=submit], [type=image]'));
}

/** Fields with the buttons that follow them. One form element may hold several such runs, and a run may have none. @param {HTMLInputElement[]} fields */
function runsOf(fields) {
  /** @type {{fields: HTMLInputElement[], buttons: Element[], form: Element}[]} */
  const runs = [];
  for (const [form, own] of Map.groupBy(fields, formAround)) {
    const isOne = form !== document.body && own.length <= 2, parts = new Set(/** @type {Element[]} */ (own));
    const outside = form instanceof HTMLFormElement ? [...form.elements].filter(el => !holds(form, el)) : [];
    let run;
    for (const el of [...elementsUnder(form), ...outside]) {
      if (parts.has(el)) {
        if (!run || run.buttons.length && !isOne) runs.push(run = { fields: /** @type {HTMLInputElement[]} */ ([]), buttons: /** @type {Element[]} */ ([]), form });
        run.fields.push(/** @type {HTMLInputElement} */ (el));
        run.buttons.length = 0;
      } else if (run && run.buttons.length < 5 && roleOf(el) && formAround(el) === form && maySubmit(el)) run.buttons.push(el);
    }
  }
  return runs;
}

/** The heading that stands last before a field, unless another field lies between. @param {Element} field */
function headingBefore(field) {
  const all = elementsIn(wholePage());
  const found = all.slice(0, all.indexOf(field)).findLast(el => (headingLevel(el) || el.localName === 'legend' || isDoorField(el)) && isVisible(el));
  return found && !isField(found) ? plain(textOf(found)).trim() : '';
}

/** @param {ReturnType<typeof runsOf>[0]} run @returns {Stage|undefined} */
function stageOf({ fields, buttons, form }) {
  const boxes = fields.map(digitBoxes).find(found => found.length >= 3) ?? [];
  const sureCode = /** @type {HTMLInputElement|undefined} */ (boxes[0]) ?? fields.find(field => CODE_FIELD.test(namesOfField(field)));
  const others = fields.filter(field => field !== sureCode && !boxes.includes(field));
  const passwords = others.filter(field => field.type === 'password' || /current-password/.test(attr(field, 'autocomplete')));
  if (passwords.length > 1 || others.length > (passwords.length ? 4 : 1)) return;

  const submit = buttons.find(button => doorWords.onlyIn.test(saidBy(button))) ?? buttons.find(button => GO_ON.test(saidBy(button)) && !WITH_PROVIDER.test(saidBy(button))) ??
    buttons.find(button => button.matches('[type=submit], form button:not([type])')) ?? buttons[0];
  const label = submit ? saidBy(submit) : '', heading = headingBefore(fields[0]);
  const coded = form === document.body ? '' : [...codeNames(form), codeWords(attr(form, 'action').split('?')[0])].join(' | ');
  const [password] = passwords, saysSo = doorWords.in.test(label);
  const isOther = !saysSo && (OTHER_PURPOSE.test(label) || /new-password/.test(password ? attr(password, 'autocomplete') : '') ||
    OTHER_PURPOSE.test(heading) && !doorWords.in.test(heading));
  // In some languages one word serves for signing in, signing up and subscribing.
  if (isOther || OTHER_CODE.test(coded) && !/\b(log|sign) ?in\b/.test(coded)) return;

  const texts = others.filter(field => field !== password), isNamed = saysSo || doorWords.in.test(heading) || /\b(log|sign) ?(in|on)\b/.test(coded);
  const looksLikeCode = (/** @type {HTMLInputElement} */ field) => !USER_FIELD.test(namesOfField(field)) &&
    (/\b(code|token|c[oó]digo)\b|код/.test(namesOfField(field)) || field.maxLength >= 6 && field.maxLength <= 8 || field.inputMode === 'numeric');
  const code = sureCode ?? (!password && looksLikeCode(texts[0]) ? texts[0] : undefined);
  const candidates = texts.filter(field => field !== code);
  const username = candidates.find(field => /username/.test(attr(field, 'autocomplete'))) ??
    candidates.findLast(field => field.type === 'email' || USER_FIELD.test(namesOfField(field))) ?? candidates[0];
  const isMarked = password ? !!username && /current-password/.test(attr(password, 'autocomplete')) : !!username && /username/.test(attr(username, 'autocomplete'));
  const sure = code && !password ? !!sureCode : isNamed || isMarked && !exitsOnPage().length;
  const wantsMore = candidates.some(field => field !== username && !field.value);
  if (wantsMore && !sure) return;
  const region = nearestAbove(fields[0], above => holds(above, submit ?? fields[fields.length - 1]) && above !== fields[0]) ?? form;
  const isSettled = username && username.value && (username.readOnly || username.disabled);
  return { username: isSettled ? undefined : username, password, code, submit, region, sure, wantsMore, rank: (sure ? 4 : 1) + (password ? 2 : code ? 1 : 0) };
}

/** The likeliest stage of a sign-in that this document shows. */
function likeliestStage() {
  const fields = elementsIn(wholePage()).filter(isDoorField);
  // No sign-in stands among so many fields, unless one of them is a password.
  const near = fields.length > 30 ? fields.filter((_, at) => fields.slice(Math.max(0, at - 3), at + 4).some(field => field.type === 'password')).slice(0, 30) : fields;
  return runsOf(near).flatMap(run => stageOf(run) ?? []).sort((a, b) => b.rank - a.rank).at(0);
}
