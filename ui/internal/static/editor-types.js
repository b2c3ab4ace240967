// The shapes of the API that the editor handles, as internal/catalog has them.

/** @typedef {string | {skill: string}} Step */
/** @typedef {{name: string, steps?: Step[], tags?: string[]} & Record<string, any>} Written a journey or skill as its author wrote it */
/** @typedef {Written & {id: string, app_id: string, kind: "journey" | "skill", revision: number}} Entry */
/** @typedef {{by?: string, detail?: string, problem?: string, stores?: string[], suggestions?: number, first: number, count: number}} Reading */
/** @typedef {{id: string, entry: {id: string}, revision: number, row: number, step: string, steps: string[]}} Suggestion */
/** @typedef {{suggestions: Suggestion[], entries: Entry[]}} Accepted */
/** @typedef {{status: string, reason?: string}} Outcome */
/** @typedef {{name: string, note: string}} Variable */
/** @typedef {{variables: Variable[], skills: {id: string, name: string}[], has_model: boolean}} Vocabulary */

export {};
