// The plain values that the package takes and gives.

/** Bytes in memory. A string stands for its UTF-8. */
export type Bytes = ArrayBufferView | ArrayBuffer | string;

/** What can be signed. A `Blob` or a stream is read in pieces, so it may have any size. */
export type Message = Bytes | Blob | ReadableStream<Uint8Array> | AsyncIterable<Uint8Array>;

/** A release's files by their paths, or `File`s, which know their own. */
export type ReleaseFiles =
  Iterable<readonly [string, Blob | Bytes] | File> | Readonly<Record<string, Blob | Bytes>>;

export type Format = "pem" | "der" | "raw";

export interface Algorithm {
  /** Such as `qTESLA-p-III` or `ML-DSA-65`. */
  readonly name: string;
  readonly status:
    | "standard"
    | "recommended"
    | "superseded"
    | "experimental"
    | "withdrawn"
    | "broken";
  readonly statusReason: string;
  /** Whether its keys need `allowInsecure`. */
  readonly needsOptIn: boolean;
}

/** What a certificate says of itself. No chain, date or signature is checked. */
export interface Certificate {
  readonly subject: string;
  readonly expires: string;
}

export interface Signer {
  readonly name: string;
  /** The signer counts only if every one of these keys has signed. */
  readonly fingerprints: readonly string[];
}

/** What a policy made of one message's signatures. */
export interface Signing {
  /** The names of the signers that counted. */
  readonly signers: readonly string[];
  /** If the policy is met, one for each key of those signers. */
  readonly signatures: readonly ValidSignature[];
  /** If it is not, one for each key that has no valid signature. */
  readonly problems: readonly Problem[];
  /** If it is not, the short fingerprints in the names of signatures by keys outside the policy. */
  readonly otherKeys: readonly string[];
}

export interface ValidSignature {
  readonly fingerprint: string;
  /** The signature's path in a release, or its index in the array that was given. */
  readonly file: string;
  readonly isRound2: boolean;
}

export interface Problem {
  readonly fingerprint: string;
  readonly file: string | null;
  readonly fault: "missing" | "invalid" | "malformed" | "round2";
  readonly cause: string;
}

/** docs/javascript.md explains each. Only "ok" means that the file was checked and passed. */
export type Outcome =
  | "ok"
  | "invalid"
  | "unsigned"
  | "changed"
  | "missing"
  | "unlisted"
  | "contradicted"
  | "error"
  | "signature"
  | "unvouched"
  | "absent";

export interface FileReport {
  readonly name: string;
  readonly outcome: Outcome;
  /** Whether this file keeps the release from passing. */
  readonly failed: boolean;
  /** The outcome in words, unless it is "ok". */
  readonly cause: string | null;
  /** For a list, and for a file that must have its own signatures. */
  readonly signing: Signing | null;
}

export interface Report {
  /** Whether some file was checked, and nothing failed. */
  readonly passed: boolean;
  /** The checksum list, if the release has one. Unless it is "ok", no file was judged. */
  readonly list: FileReport | null;
  readonly files: readonly FileReport[];
}

export interface Progress {
  readonly file: string;
  /** Bytes hashed so far, and the size of all the files. */
  readonly done: number;
  readonly total: number;
}
