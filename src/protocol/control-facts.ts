/** What the live page says about the control that a step would set off. The gate decides on this alone. */
export interface ControlFacts {
  role: string;
  /** The accessible name. */
  name: string;
  /** The visible text, which may differ from the name. */
  text: string;
  tag: string;
  /** The attributes that may tell what it does: its id, class, title, handler, `data-` attributes and the like. */
  hints: Record<string, string>;
  /** The classes, test ids and file names of the pictures in it. */
  icon?: string;
  /** It stands in a chip: one of a field's chosen values, or an applied filter. */
  isInChip?: boolean;
  /** The absolute URL that it leads to: a link's target, or the action of the form that it submits. */
  destination?: string;
  /** Present when activating the control submits this form. */
  form?: {
    method: string;
    /** The form's name and visible text, cut short. */
    text: string;
    fields: { type: string; name: string; autocomplete: string; label: string; value?: string }[];
  };
  /** The name and visible text of the dialog around it, cut short. */
  dialog?: string;
  dialogHeading?: string;
  /** Its description, and the text of the small block that it shares with few other controls. */
  beside?: string;
  /** The visible text of the row, list item or card around it. */
  row: string;
  /** The nearest heading before it. */
  heading: string;
  /** The role of the nearest landmark around it; empty if there is none. */
  landmark: string;
  /** Labels of the options that a `select` step would choose. */
  choices?: string[];
}

export interface FieldValue {
  label: string;
  /** May be a secret, and is only ever compared. */
  exact: string;
  /** What a person may be told; empty for a hidden or blank field. */
  shown: string;
}

/** What the live page says, beyond its facts, about a control that the gate withholds. */
export interface LiveCommitment {
  url: string;
  /** Its place among the page's controls that have the same words. */
  place: number;
  /** The words that say which thing it acts on. */
  subject: string[];
  /** All the text of its form or dialog. */
  text: string;
  /** The fields of its form, or of the whole page if it has none. */
  values: FieldValue[];
}
