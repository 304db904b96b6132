// Checksum lists, and whole releases.

import * as native from "../generated/native.js";
import { ready } from "./engine.js";
import { InvalidSignature } from "./errors.js";
import { Files } from "./files.js";
import { checkOptions, optionalBytes } from "./input.js";
import type { MessageOptions } from "./keys.js";
import { Policy } from "./policy.js";
import type { Progress, ReleaseFiles, Report } from "./types.js";

export interface ProgressOption {
  /** Called after each piece of a file. If it throws, the call rejects with that exception. */
  onProgress?: (progress: Progress) => void;
}

export interface ReleaseOptions extends MessageOptions, ProgressOption {
  /** The list's path, or `null` if each file has its own signatures. By default a list is looked for. */
  list?: string | null;
  /** With `false`, files that the list does not name are passed over. */
  strict?: boolean;
  /** Passes over listed files that are missing, as long as some file is checked. */
  ignoreMissing?: boolean;
}

/** Resolves with a report if all is as signed, or rejects with `InvalidSignature` that has one. */
export async function verifyRelease(
  files: ReleaseFiles,
  policy: Policy,
  options: ReleaseOptions = {},
): Promise<Report> {
  if (!(policy instanceof Policy)) throw new TypeError("the second argument must be a Policy");
  checkOptions(options, "list", "strict", "ignoreMissing", "context", "onProgress");
  const { list } = options;
  if (list != null && typeof list !== "string") throw new TypeError("`list` must be a path");
  const report: Report = await native.verifyRelease(
    policy.handle,
    new Files(files, options.onProgress),
    list,
    list === undefined,
    options.strict !== false,
    options.ignoreMissing === true,
    optionalBytes(options.context, "a context"),
  );
  if (report.passed) return report;
  throw new InvalidSignature(firstCause(report), { report });
}

/** The text of a list as `sha512sum` writes it. Sign it, and save the signature as `LIST.sig`. */
export async function checksumList(
  files: ReleaseFiles,
  options: ProgressOption & { hash?: "SHA-256" | "SHA-384" | "SHA-512" } = {},
): Promise<Uint8Array<ArrayBuffer>> {
  checkOptions(options, "hash", "onProgress");
  await ready();
  return native.writeList(new Files(files, options.onProgress), String(options.hash ?? "SHA-512"));
}

function firstCause({ list, files }: Report): string {
  const [first, ...others] = [...(list ? [list] : []), ...files].filter((file) => file.failed);
  if (!first) return "no file was there to be checked";
  const more = others.length > 0 ? ` (and ${others.length} more)` : "";
  return `${JSON.stringify(first.name)}: ${first.cause}${more}`;
}
