import { readFileSync } from "node:fs";

export function vector(path) {
  return readFileSync(new URL(`../../vectors/${path}`, import.meta.url));
}

export const invalid = { name: "InvalidSignature" };

/** For `assert.rejects`: a plain error with this cause, and neither a verdict nor a trap. */
export function cause(message) {
  return { name: "Error", message };
}
