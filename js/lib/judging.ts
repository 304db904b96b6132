// One message under a policy, for `Policy` and for `PublicKey`.

import { type NativeKey, NativeKeys, type NativePolicy } from "../generated/native.js";
import { InvalidSignature } from "./errors.js";
import { optionalBytes, toBytes, withPieces } from "./input.js";
import type { Bytes, Message, Signing } from "./types.js";

export function lend(keys: readonly NativeKey[]): NativeKeys {
  const lent = new NativeKeys();
  for (const key of keys) lent.push(key);
  return lent;
}

export async function judge(
  policy: NativePolicy,
  signatures: readonly Bytes[],
  message: Message,
  context: Bytes | undefined,
): Promise<Signing> {
  const { passed, signing }: { passed: boolean; signing: Signing } = await withPieces(
    message,
    (pieces) => {
      if (signatures.some((signature) => typeof signature === "string")) {
        throw new TypeError("a signature must be bytes; decode Base64 or hex first");
      }
      const all = signatures.map((signature) => toBytes(signature, "a signature"));
      return policy.verify(all, pieces, optionalBytes(context, "a context"));
    },
  );
  if (passed) return signing;
  const { problems } = signing;
  const causes = problems.map(({ fingerprint, cause }) =>
    problems.length + signing.signers.length > 1 ? `${fingerprint.slice(0, 16)}: ${cause}` : cause,
  );
  throw new InvalidSignature(causes.join("; "), { signing });
}
