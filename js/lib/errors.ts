import type { Report, Signing } from "./types.js";

/** Something does not verify. Every other failure is a plain `Error` or a `TypeError`. */
export class InvalidSignature extends Error {
  override readonly name = "InvalidSignature";
  /** From `verify`: what is wrong with each key's signature. */
  readonly signing: Signing | undefined;
  /** From `verifyRelease`: each file's outcome. */
  readonly report: Report | undefined;

  constructor(message: string, evidence: { signing?: Signing; report?: Report } = {}) {
    super(message);
    this.signing = evidence.signing;
    this.report = evidence.report;
  }
}
