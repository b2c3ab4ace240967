import { Captions } from "./captions.js";
import { find } from "./dom.js";
import { artifactAddress, outline, shape } from "./picture.js";
import { statusNames } from "./status.js";

/** @typedef {import("./picture.js").Rect} Rect */
/**
 * @typedef {object} Evidence
 * @property {string} op
 * @property {string} caption
 * @property {string} status
 * @property {string} [expected]
 * @property {string} [seen]
 * @property {string} [picture]
 * @property {string} [before]
 * @property {Rect} [box]
 */
/**
 * @typedef {object} StepResult
 * @property {string} text
 * @property {string} status
 * @property {number} duration_ms
 * @property {string} [by]
 * @property {string} [reason]
 * @property {string} [healed]
 * @property {string} [miss]
 * @property {string} [suggestion]
 * @property {Evidence[]} [evidence]
 */
/**
 * @typedef {object} Update
 * @property {number} seq
 * @property {"waiting" | "started" | "step_started" | "caption" | "target" | "evidence" | "step_ended" | "ready" | "ended"} type
 * @property {number} index of the step, from 0
 * @property {string} [text]
 * @property {string} [status]
 * @property {Rect} [box]
 * @property {Evidence} [evidence]
 * @property {StepResult} [step]
 */

const timestampBytes = 8;
// A run outlives a restart of the server and is waited for. A session does not.
const sessionRetries = 4;

/** Draws a run or a session as it happens, in the markup of view.Screen. */
export class Screen {
  #root;
  #canvas;
  #picture;
  #note;
  #captions;
  /** Aborted when the screen stops or turns to something else. */
  #watching = new AbortController();
  /** @type {Blob | null} the newest frame that is not drawn yet */
  #next = null;
  #drawing = false;
  #framed = false;
  #lastPicture = "";
  /** @type {((x: number, y: number) => void) | null} */
  #onPick = null;

  /** @param {HTMLElement} root the .screen, or something that holds it */
  constructor(root) {
    this.#root = root.matches(".screen") ? root : find(".screen", HTMLElement, root);
    this.#canvas = find("canvas", HTMLCanvasElement, root);
    this.#picture = find(".screen-picture", HTMLElement, root);
    this.#note = find(".screen-note", HTMLElement, root);
    this.#captions = new Captions(this.#root);
    this.#canvas.onclick = ({ clientX, clientY }) => {
      const { left, top, width, height } = this.#canvas.getBoundingClientRect();
      this.#onPick?.((clientX - left) / width, (clientY - top) / height);
    };
  }

  /** While it is set, the picture takes clicks, and gives them in fractions of the viewport. */
  get onPick() {
    return this.#onPick;
  }

  set onPick(handle) {
    this.#onPick = handle;
    this.#root.toggleAttribute("data-picks", Boolean(handle));
  }

  /**
   * @param {string} path "/runs/ID/live" or "/sessions/ID/live"
   * @param {(update: Update) => void} onUpdate
   */
  watch(path, onUpdate) {
    this.stop();
    this.#watching = new AbortController();
    this.#framed = false;
    this.#lastPicture = "";
    this.#picture.hidden = true;
    this.#note.textContent = "Starting the browser…";
    this.#captions.clear();

    const { signal } = this.#watching;
    /** @type {Set<string>} Whole messages, since a restarted server gives old numbers to new updates. */
    const seen = new Set();
    let failures = 0;
    let ended = false;
    /** @param {Update} update */
    const tell = (update) => {
      ended ||= update.type === "ended";
      this.#show(update);
      onUpdate(update);
    };
    const connect = () => {
      if (signal.aborted) return;
      const socket = new WebSocket(`${location.origin.replace("http", "ws")}/api/v1${path}`);
      signal.onabort = () => socket.close();
      socket.onopen = () => {
        if (failures) this.#note.textContent = this.#framed ? "" : "Waiting for a picture…";
        failures = 0;
      };
      socket.onmessage = ({ data }) => {
        if (signal.aborted) return;
        if (data instanceof Blob) this.#draw(data.slice(timestampBytes));
        else if (!seen.has(data)) {
          seen.add(data);
          tell(JSON.parse(data));
        }
      };
      socket.onclose = () => {
        if (ended || signal.aborted) return;
        if (++failures > sessionRetries && path.startsWith("/sessions/")) {
          tell({ seq: seen.size + 1, type: "ended", index: 0, status: "indeterminate", text: "The connection to the browser was lost." });
          return;
        }
        this.#note.textContent = "The connection was lost. Trying again…";
        setTimeout(connect, Math.min(250 * 2 ** failures, 4000));
      };
    };
    connect();
  }

  /** Stops listening. The last picture stays. */
  stop() {
    this.#watching.abort();
    this.#next = null;
    this.#note.textContent = this.#picture.hidden ? "Nothing is running." : "";
    this.outline(null);
  }

  /** @param {Rect | null} box */
  outline(box) {
    outline(this.#root, box);
  }

  /** @param {Update} update */
  #show({ type, text = "", status = "", box, evidence, step }) {
    switch (type) {
      case "waiting":
        this.#note.textContent = text;
        break;
      case "started":
        if (!this.#framed) this.#note.textContent = "Starting the browser…";
        break;
      case "caption":
        this.#captions.say(text);
        break;
      case "target":
        this.outline(box ?? null);
        break;
      case "evidence":
        // After an action the page moves on, and the outline would lie around something else.
        outline(this.#root, evidence?.before ? null : evidence?.box, evidence?.status);
        if (evidence) this.#captions.say(evidence.caption, evidence.status);
        break;
      case "step_started":
      case "ready":
        this.outline(null);
        break;
      case "step_ended":
        this.#lastPicture = step?.evidence?.findLast(({ picture }) => picture)?.picture ?? this.#lastPicture;
        break;
      case "ended":
        this.#captions.say(text || statusNames[status], status);
        this.#note.textContent = this.#framed ? "" : "There is no picture of the page.";
        if (!this.#framed && this.#lastPicture) this.#drawStored(this.#lastPicture);
    }
  }

  /** @param {string} key */
  async #drawStored(key) {
    const response = await fetch(artifactAddress(key), { signal: this.#watching.signal }).catch(() => null);
    if (response?.ok) this.#draw(await response.blob());
  }

  /**
   * Frames that come while one is being decoded replace each other, so none pile up.
   * @param {Blob} jpeg
   */
  async #draw(jpeg) {
    this.#next = jpeg;
    this.#framed = true;
    if (this.#drawing) return;
    this.#drawing = true;
    while (this.#next) {
      const { signal } = this.#watching;
      const decoding = createImageBitmap(this.#next).catch(() => null);
      this.#next = null;
      const bitmap = await decoding;
      if (bitmap && !signal.aborted) this.#paint(bitmap);
      bitmap?.close();
    }
    this.#drawing = false;
  }

  /** @param {ImageBitmap} bitmap */
  #paint(bitmap) {
    const { width, height } = bitmap;
    if (width !== this.#canvas.width || height !== this.#canvas.height) {
      Object.assign(this.#canvas, { width, height });
      shape(this.#root, width, height);
    }
    this.#canvas.getContext("2d")?.drawImage(bitmap, 0, 0);
    this.#picture.hidden = false;
    this.#note.textContent = "";
  }
}
