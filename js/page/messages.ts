// What passes between the page and its worker.

import type { Algorithm, Certificate, Progress, Report, Signer } from "../lib/index.js";

export type Chosen = readonly [path: string, contents: Blob];

export interface Inputs {
  readonly keys: readonly Chosen[];
  readonly files: readonly Chosen[];
}

export interface Check extends Inputs {
  readonly ignoreMissing: boolean;
  readonly acceptRound2: boolean;
}

export type Request = Check | "example";

export interface KeyFacts {
  readonly algorithm: Algorithm;
  readonly fingerprint: string;
  readonly certificate: Certificate | null;
}

/** One file of the first input. It has facts only if it is a key. */
export interface KeyRow {
  readonly path: string;
  role: "key" | "policy" | "unused";
  facts?: KeyFacts;
  refusal?: string;
  /** The policy's path for it, if only the last part of that matched. */
  takenFor?: string;
}

export interface Trust {
  readonly rows: readonly KeyRow[];
  /** Only if a policy file was read. */
  readonly demand?: { readonly threshold: number; readonly signers: readonly Signer[] };
  /** Why nothing can be checked. */
  readonly refusal?: string;
}

export type Reply =
  | { readonly kind: "example"; readonly inputs: Inputs }
  | { readonly kind: "secrets"; readonly paths: readonly string[] }
  | { readonly kind: "trust"; readonly trust: Trust }
  | { readonly kind: "progress"; readonly progress: Progress }
  | { readonly kind: "report"; readonly report: Report }
  | { readonly kind: "waiting" }
  | { readonly kind: "trouble"; readonly cause: string };
