// What a suite would run now. Reading every step of a large suite takes seconds, so its page does not wait for that.

import { find } from "./dom.js";
import { describeSelection, preview } from "./manage-preview.js";

const place = find("#suite-check", HTMLElement);
preview(place, () => describeSelection(place.dataset.app, { suite_id: place.dataset.suite }))();
