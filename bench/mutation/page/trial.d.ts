/** The step of course.go. */
interface Step { on: string; also: string; row: string; fill: string; select: string; shows: string; lacks: string; whole: boolean; brief: boolean }

/** What stage.go puts before the scripts. */
declare const TRIAL: { steps: Step[]; mutation: { kind: string; variant: string; place: number; dice: number } };

/** A step's element, and what lies around it. */
interface Spot {
  el: HTMLElement;
  step: Step;
  /** The step acts on it. */
  isControl: boolean;
  isField: boolean;
  /** A control that is clicked and holds no value. */
  isPressed: boolean;
  /** The element whose text names a control. */
  caption: HTMLElement | null;
  /** The row, card or group that the step names. */
  row: HTMLElement | null;
  /** The component that it is part of. */
  block: HTMLElement;
}

/** Gives the change, or nothing where it does not fit. */
type Variant = (spot: Spot) => (() => unknown) | false | null | undefined | '' | 0;
type Catalogue = Record<string, Record<string, Variant>>;
