// The controls for one value of a step, chosen by its description.

/** @import {Field, Input} from "./editor-types.js" */
import { icon, make } from "./dom.js";
import { conditionInput } from "./editor-condition.js";
import { changed, isObject, ordered, parseExactly, same, textOf } from "./editor-json.js";

/** @type {Field} */
const anything = { type: "any" };

/** @param {string} key */
export function labelOf(key) {
  return key.replaceAll("_", " ").replace(/^./, (first) => first.toUpperCase()).replace(/\b(json|sql|url|csv|http)\b/gi, (word) => word.toUpperCase());
}

/** @param {Element} element changed, though not by typing */
export function tell(element) {
  element.dispatchEvent(new Event("input", { bubbles: true }));
}

/** @param {Element | undefined} element */
export function focusIn(element) {
  const first = element?.querySelector(":not(.choice) > input, textarea") ?? element?.querySelector("select, button") ?? element;
  if (first instanceof HTMLElement) first.focus();
}

/**
 * @param {string} text
 * @param {string} name
 */
export function addButton(text, name) {
  return make("button", { type: "button", class: "quiet small", "aria-label": name }, icon("plus"), text);
}

/** @param {string} name */
export function removeButton(name) {
  return make("button", { type: "button", class: "quiet small square", "aria-label": name, title: "Remove" }, icon("close"));
}

/**
 * @param {string} name
 * @param {[value: string, text: string][]} options
 * @param {string} chosen
 */
export function choice(name, options, chosen) {
  const select = make("select", { "aria-label": name }, ...options.map(([value, text]) => new Option(text, value)));
  select.value = chosen;
  return select;
}

/**
 * Says why what is typed cannot be saved, or with an empty message that it can.
 * @param {HTMLInputElement | HTMLTextAreaElement} control
 * @param {HTMLElement} line
 * @param {string} message
 */
function refuse(control, line, message) {
  control.setCustomValidity(message);
  if (line.textContent !== message) line.textContent = message;
}

/** @typedef {(field: Field, value: any, name: string) => Input} Maker */

/** @type {Maker} */
function textInput({ type, code, example = "" }, value, name) {
  const text = textOf(value ?? undefined);
  const element = code || type === "any" || text.includes("\n") ? make("textarea", { rows: "1", class: code ? "code" : "" }) : make("input");
  Object.assign(element, { value: text, ariaLabel: name, placeholder: example && `Such as: ${example}`, spellcheck: false, autocapitalize: "off" });
  // Code has no variables filled in, unless its example shows that it binds them.
  if (!code || example.includes("$")) element.dataset.completes = "";
  // A count is a text only so that it can be a variable.
  const takesNumbers = type === "integer" || type === "number" || (type === "text" && /^\d+$/.test(example));
  const isNumber = () => takesNumbers && /^-?(0|[1-9]\d*)(\.\d+)?$/.test(element.value);
  return { element, read: () => (isNumber() ? parseExactly(element.value) : element.value || undefined) };
}

/** @type {Maker} */
function jsonInput({ example = "" }, value, name) {
  const box = make("textarea", { rows: "1", class: "code", "aria-label": name, spellcheck: "false", "data-completes": "", placeholder: example && `Such as: ${example}` });
  const line = make("p", { class: "error", role: "status" });
  box.value = JSON.stringify(value, null, textOf(value).length > 50 ? 2 : 0) ?? "";
  function read() {
    try {
      const parsed = box.value.trim() ? parseExactly(box.value) : undefined;
      refuse(box, line, "");
      return parsed;
    } catch {
      refuse(box, line, 'This is not JSON yet. Put names, texts and variables in double quotes, as in {"item": "$ITEM", "count": 2}.');
      return box.value;
    }
  }
  return { element: make("div", {}, box, line), read };
}

/** @type {Maker} */
function enumInput({ enum: values = [], required }, value, name) {
  const chosen = textOf(value);
  const element = choice(name, [...new Set([...(required && chosen ? [] : [""]), ...values, chosen])].map((each) => [each, each || "Choose…"]), chosen);
  return { element, read: () => element.value || undefined };
}

/** @type {Maker} */
function switchInput(_, value, name) {
  const element = make("input", { type: "checkbox", role: "switch", "aria-label": name });
  element.checked = textOf(value) === "true";
  return { element, read: () => element.checked || undefined };
}

/**
 * Lines that can be added and removed. There is one to type in at first.
 * @param {string} name
 * @param {string} noun
 * @param {any[]} values
 * @param {(value: any, name: string) => {parts: Element[], read: () => any}} lineOf
 * @returns {Input} whose value is a list of those that are not blank
 */
function lines(name, noun, values, lineOf) {
  /** @type {Map<Element, () => any>} */
  const readers = new Map();
  const more = addButton(`Add ${noun}`, `Add to ${name}`);
  const element = make("div", { class: "lines", role: "group", "aria-label": name }, more);
  let made = 0;
  /** @param {any} value */
  function add(value) {
    const { parts, read } = lineOf(value, `${name} ${++made}`);
    const remove = removeButton(`Remove ${name} ${made}`);
    const line = make("div", { class: "line" }, ...parts, remove);
    remove.onclick = () => {
      readers.delete(line);
      line.remove();
      more.focus();
      tell(element);
    };
    readers.set(line, read);
    more.before(line);
    return line;
  }
  for (const value of values.length ? values : [undefined]) add(value);
  more.onclick = () => focusIn(add(undefined));
  return { element, read: () => [...readers.values()].map((read) => read()).filter((value) => value !== undefined) };
}

/** @type {Maker} */
function listInput({ of = anything }, value, name) {
  const { element, read } = lines(name, "an item", [value ?? []].flat(), (item, itemName) => {
    const input = inputFor(of, item, itemName);
    return { parts: [input.element], read: input.read };
  });
  return { element, read: () => (read().length ? read() : undefined) };
}

/** @type {Maker} */
function pairsInput({ of = anything, example = "", offered = [] }, value, name) {
  const [, exampleKey = "Name", exampleValue = ""] = /^\{"?([^:"]+)"?: *"?([^,}"]*)/.exec(example) ?? [];
  const line = make("p", { class: "error", role: "status" });
  const given = [...Object.entries(value ?? {}), ...offered.filter((key) => !(key in (value ?? {}))).map((key) => [key])];
  const { element, read } = lines(name, "a pair", given, (pair, pairName) => {
    const key = make("input", { class: "key", "aria-label": `${pairName} name`, placeholder: exampleKey, spellcheck: "false", autocapitalize: "off" });
    key.value = pair?.[0] ?? "";
    const input = inputFor({ ...of, example: exampleValue }, pair?.[1], `${pairName} value`);
    // A name that is only offered counts once it has a value.
    const isNamed = () => key.value && !(pair?.length === 1 && key.value === pair[0]);
    return { parts: [key, input.element], read: () => (isNamed() || input.read() !== undefined ? { key, value: input.read() } : undefined) };
  });
  element.append(line);
  function readPairs() {
    /** @type {{key: HTMLInputElement, value: any}[]} */
    const pairs = read();
    const seen = new Set();
    const twin = pairs.find(({ key }) => seen.size === seen.add(key.value).size)?.key;
    for (const key of element.querySelectorAll("input")) key.setCustomValidity("");
    if (twin) refuse(twin, line, `“${twin.value}” is named twice. Rename or remove one.`);
    else line.textContent = "";
    return pairs.length ? ordered(pairs.map(({ key, value }) => [key.value, value === undefined ? "" : value])) : undefined;
  }
  return { element, read: readPairs };
}

/** @type {Maker} */
function objectInput({ fields = [] }, value, name) {
  const inputs = fields.map((field) => ({ key: field.key ?? "", ...inputFor(field, value?.[field.key ?? ""], `${name} ${field.key}`) }));
  const parts = inputs.map(({ key, element }) => make("div", { class: "field" }, make("small", { "aria-hidden": "true" }, labelOf(key)), element));
  function read() {
    const object = changed(value ?? {}, inputs.map((input) => [input.key, input.read()]));
    return Object.keys(object).length ? object : undefined;
  }
  return { element: make("div", { class: "members", role: "group", "aria-label": name }, ...parts), read };
}

/**
 * A value that can be written in several ways. Each keeps what was typed while another is shown.
 * @type {Maker}
 */
function anyInput(field, value, name) {
  const { key, sources = [], example = "" } = field;
  const isStructured = Boolean(key) && /^[[{]/.test(example);
  // The examples are written for files, where names need no quotes.
  const jsonExample = isStructured ? example.replace(/[^\s[\]{}:,][^[\]{}:,]*/g, (word) => (/^("|\d+$)/.test(word) ? word : `"${word}"`)) : "";
  /** @type {{title: string, holds: (value: any) => boolean, make: (value: any) => Input}[]} */
  const ways = [
    { title: sources.length ? "Variable" : "Text", holds: (each) => typeof each === "string", make: (each) => textInput({ type: "any", example: isStructured ? "" : example }, each, name) },
    ...(sources.length ? [{ title: "List", holds: Array.isArray, make: (/** @type {any} */ each) => listInput({ type: "list" }, each, name) }] : []),
    ...sources.map((source) => ({
      title: labelOf(source),
      holds: (/** @type {any} */ each) => isObject(each) && same(Object.keys(each), [source]),
      make(/** @type {any} */ each) {
        const { element, read } = textInput({ type: "text" }, each?.[source], name);
        return { element, read: () => read() && { [source]: read() } };
      },
    })),
    { title: "JSON", holds: () => true, make: (each) => jsonInput({ type: "any", example: jsonExample }, each, name) },
  ];
  const isBlank = value === undefined || (value === "" && field.required);
  const first = ways.findIndex(({ holds }) => holds(isBlank ? (isStructured ? [] : "") : value));
  const select = choice(`How ${name} is written`, ways.map(({ title }, index) => [String(index), title]), String(first));
  let shown = ways[first].make(isBlank ? undefined : value);
  const made = new Map([[first, shown]]);
  // This comes before the row hears of the change.
  select.oninput = () => {
    const index = Number(select.value);
    let now = shown.read();
    if (index === ways.length - 1 && /^(true|false|null|-?(0|[1-9]\d*)(\.\d+)?)$/.test(textOf(now))) now = parseExactly(textOf(now));
    const next = made.get(index) ?? ways[index].make(ways[index].holds(now) ? now : undefined);
    made.set(index, next);
    shown.element.replaceWith(next.element);
    shown = next;
  };
  return { element: make("div", { class: "any" }, shown.element, select), read: () => shown.read() };
}

/** @type {Record<string, Maker>} */
const makers = { boolean: switchInput, list: listInput, map: pairsInput, object: objectInput, any: anyInput, condition: (...given) => conditionInput(...given) };

/**
 * Until its controls say something else, an input gives back the very value that it was made with.
 * @type {Maker}
 */
export function inputFor(field, value, name) {
  const { element, read } = (field.enum ? enumInput : (makers[field.type] ?? textInput))(field, value, name);
  const first = read();
  return {
    element,
    read() {
      const now = read();
      return same(now, first) ? value : now;
    },
  };
}
