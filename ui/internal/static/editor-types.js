// The shapes of the API that the editor handles, as internal/catalog has them.

/** @typedef {string | Record<string, any>} Step a sentence, a skill or a step of some kind */
/** @typedef {{name: string, steps?: Step[], after?: Step[], tags?: string[]} & Record<string, any>} Written a journey or skill as its author wrote it */
/** @typedef {Written & {id: string, app_id: string, kind: "journey" | "skill", revision: number}} Entry */
/**
 * @typedef {{by?: string, detail?: string, problem?: string, stores?: string[], suggestions?: number, first: number, count: number,
 *   needs_scripts?: boolean, title?: string, faults?: Record<string, string>, inside?: string[], steps?: Reading[], else?: Reading[]}} Reading
 */
/** @typedef {{id: string, entry: {id: string}, revision: number, row: number, step: string, steps: string[]}} Suggestion */
/** @typedef {{suggestions: Suggestion[], entries: Entry[]}} Accepted */
/** @typedef {{status: string, reason?: string, branch?: string, steps?: Outcome[]}} Outcome */
/** @typedef {{name: string, note: string}} Variable */
/** @typedef {{variables: Variable[], skills: {id: string, name: string, needs?: string[]}[], has_model: boolean}} Vocabulary */
/**
 * A key of a step, as internal/form describes it. label, shown and offered are the editor's own.
 * @typedef {{key?: string, type: string, doc?: string, example?: string, enum?: string[], code?: boolean, required?: boolean, of?: Field, fields?: Field[],
 *   keeps_zero?: boolean, sources?: string[], label?: string, shown?: boolean, offered?: string[]}} Field
 */
/** @typedef {{key: string, summary: string, lists?: string[], fields: Field[]}} Kind */
/** @typedef {{element: HTMLElement, read: () => any}} Input the controls of a value, which is undefined while they are blank */

export {};
