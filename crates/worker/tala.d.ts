export type Group = "mind_sleep" | "appetite" | "substance" | "suicidal" | "pain" | "emotion";

export type Symptom =
  | "sleep"
  | "fatigue"
  | "interest"
  | "thinking"
  | "movement"
  | "appetite"
  | "substance"
  | "suicidal"
  | "pain"
  | "sadness"
  | "worth"
  | "social"
  | "condition";

export interface Evidence {
  symptom: Symptom;
  /** Exactly as it stands in the text. */
  passage: string;
}

/** What a text mentions. It describes the words, and is never a diagnosis or a measure of risk. */
export interface Classification {
  status: "symptom" | "unsure" | "none" | "not_read";
  /** Whether `status` is "symptom". */
  flagged: boolean;
  /** From 0 to 1, or null if the text was not read. */
  score: number | null;
  groups: Record<Group, number> | null;
  /** Strongest first. Empty unless flagged. */
  symptoms: Symptom[];
  evidence: Evidence[];
  /** Passages close to a threshold. Offer help for a suicidal one, whatever the status. */
  unsure?: Evidence[];
  /** Why the text, or most of a flagged text, was not read. */
  reason?: "no_words" | "language";
  /** The language of a text that was read. Taglish counts as Filipino. */
  language?: "en" | "fil";
}

export interface Options {
  /** "auto" answers from the CPU, and adds a real GPU for large jobs. Any GPU failure falls back to the CPU. */
  backend?: "auto" | "cpu" | "webgpu";
  /** The most CPU workers. By default, as many as suit the device. */
  workers?: number;
  /** Where a copy of the `engine-…` folder is, on the page's own origin. Only for bundlers that do not copy its files. */
  engine?: string | URL;
}

export interface Screener {
  /** What runs now. */
  readonly backend: "cpu" | "webgpu";
  /** One result for each text, in order. */
  classify(texts: readonly string[]): Promise<Classification[]>;
  /** Ends the workers and frees their memory. Calls in flight are rejected. */
  close(): void;
}

export function createScreener(options?: Options): Promise<Screener>;
