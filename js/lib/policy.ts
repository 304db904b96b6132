// Who must have signed.

import { NativePolicy } from "../generated/native.js";
import { ready } from "./engine.js";
import { checkOptions, readKeyFile } from "./input.js";
import { judge, lend } from "./judging.js";
import { type LoadOptions, type MessageOptions, PublicKey, type Round2Option } from "./keys.js";
import type { Bytes, Message, Signer, Signing } from "./types.js";

type KeySource = PublicKey | Bytes | Blob | undefined;

export class Policy {
  /** How many signers must have signed. */
  readonly threshold: number;
  readonly signers: readonly Signer[];
  /** @internal */
  readonly handle: NativePolicy;

  private constructor(handle: NativePolicy) {
    ({ threshold: this.threshold, signers: this.signers } = handle.facts());
    this.handle = handle;
  }

  /** Every one of `keys` must have signed. */
  static async allOf(keys: Iterable<PublicKey>, options: Round2Option = {}): Promise<Policy> {
    checkOptions(options, "acceptRound2");
    await ready();
    return new Policy(NativePolicy.allOf(lendAll(keys), options.acceptRound2 === true));
  }

  /** Any one of `keys` may have signed. */
  static async anyOf(keys: Iterable<PublicKey>, options: Round2Option = {}): Promise<Policy> {
    checkOptions(options, "acceptRound2");
    await ready();
    return new Policy(NativePolicy.anyOf(lendAll(keys), options.acceptRound2 === true));
  }

  /** Reads a policy file. `readKey` gets each key's path once, as the file has it. */
  static async fromToml(
    file: Bytes | Blob,
    readKey: (path: string) => KeySource | Promise<KeySource>,
    options: LoadOptions & Round2Option = {},
  ): Promise<Policy> {
    checkOptions(options, "algorithm", "allowInsecure", "acceptRound2");
    const { acceptRound2, ...loading } = options;
    await ready();
    // A copy, since the paths must be those of the very bytes that are parsed again below.
    const text = Uint8Array.from(await readKeyFile(file));
    const keys = [];
    for (const path of NativePolicy.keyPaths(text)) {
      const found = await readKey(path);
      if (found === undefined) throw new Error(`${JSON.stringify(path)}: there is no such key`);
      keys.push(found instanceof PublicKey ? found : await loadNamed(path, found, loading));
    }
    return new Policy(NativePolicy.fromToml(text, lendAll(keys), acceptRound2 === true));
  }

  /** Resolves with who signed, or rejects with `InvalidSignature` if too few have. */
  async verify(
    signatures: Iterable<Exclude<Bytes, string>>,
    message: Message,
    options: MessageOptions = {},
  ): Promise<Signing> {
    checkOptions(options, "context");
    if (ArrayBuffer.isView(signatures)) throw new TypeError("put the signatures in an array");
    return judge(this.handle, [...signatures], message, options.context);
  }
}

function lendAll(keys: Iterable<PublicKey>) {
  if (keys instanceof PublicKey) throw new TypeError("put the keys in an array");
  const handles = Array.from(keys, (key) => {
    if (!(key instanceof PublicKey)) throw new TypeError("each key must be a PublicKey");
    return key.handle;
  });
  return lend(handles);
}

async function loadNamed(path: string, file: Bytes | Blob, options: LoadOptions) {
  try {
    return await PublicKey.load(file, options);
  } catch (cause) {
    throw new Error(`${JSON.stringify(path)}: ${(cause as Error).message}`, { cause });
  }
}
