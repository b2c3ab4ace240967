import { find } from "./dom.js";
import { signInForm } from "./sign-in-form.js";

const card = find("#sign-in", HTMLElement);
card.append(signInForm(() => location.replace(card.dataset.next + location.hash)));
find("input", HTMLInputElement, card).focus();
