// Keys of qTESLA, ML-DSA, ECDSA and Ed25519.

import * as native from "../generated/native.js";
import { ready, readyForKey } from "./engine.js";
import { checkOptions, isShort, optionalBytes, readKeyFile, toBytes, withPieces } from "./input.js";
import { judge, lend } from "./judging.js";
import type { Algorithm, Bytes, Certificate, Format, Message } from "./types.js";

const DEFAULT = "qTESLA-p-III";

export interface KeyOptions {
  /** Lets a key of an experimental, withdrawn or broken set be made, sign and verify. */
  allowInsecure?: boolean;
}

export interface LoadOptions extends KeyOptions {
  /** The key's set or scheme, where its bytes cannot tell. */
  algorithm?: string;
}

export interface SecretOptions extends KeyOptions {
  /** Verifies each signature before it is returned, in case a fault has spoilt it. */
  verifyAfterSigning?: boolean;
}

export interface MessageOptions {
  /** ML-DSA's context string, of up to 255 bytes. */
  context?: Bytes;
}

export interface Round2Option {
  /** Also accepts a signature of qTESLA's round-2 revision, which is not bound to its key. */
  acceptRound2?: boolean;
}

/** Every named qTESLA set, and then the other schemes. */
export async function algorithms(): Promise<Algorithm[]> {
  await ready();
  return native.algorithms();
}

/** Whether a file holds a secret key, of ours or of another program. */
export async function holdsSecretKey(file: Bytes | Blob): Promise<boolean> {
  await ready();
  return native.holdsSecretKey(await readKeyFile(file));
}

abstract class Key {
  readonly algorithm: Algorithm;
  /** The SHA-256 of the raw public key, in 64 hex digits. */
  readonly fingerprint: string;
  #handle: native.NativeKey | undefined;

  /** @internal */
  protected constructor(handle: native.NativeKey) {
    if (!(handle instanceof native.NativeKey)) throw new TypeError("use `load` or `generate`");
    ({ algorithm: this.algorithm, fingerprint: this.fingerprint } = handle.facts());
    this.#handle = handle;
  }

  /** @internal */
  get handle(): native.NativeKey {
    if (!this.#handle) throw new Error("this key has been destroyed");
    return this.#handle;
  }

  /** Frees the key, and wipes its secret, as soon as no call or policy uses it. */
  destroy(): void {
    this.#handle?.free();
    this.#handle = undefined;
  }
}

export class PublicKey extends Key {
  /** The certificate that the key came in, which nothing has checked. */
  readonly certificate: Certificate | null;

  /** @internal */
  constructor(handle: native.NativeKey) {
    super(handle);
    this.certificate = handle.certificate();
  }

  /** Reads a public key or a certificate, in PEM or DER, or a raw qTESLA key. */
  static async load(file: Bytes | Blob, options: LoadOptions = {}): Promise<PublicKey> {
    checkOptions(options, "algorithm", "allowInsecure");
    await readyForKey();
    const [bytes, insecure] = [await readKeyFile(file), options.allowInsecure === true];
    return new PublicKey(native.NativeKey.loadPublic(bytes, named(options), insecure));
  }

  /** As `load` and then `verify`, but faster for a raw qTESLA key and a short message. */
  static async verifyOnce(
    file: Bytes | Blob,
    signature: Exclude<Bytes, string>,
    message: Message,
    options: LoadOptions & Round2Option = {},
  ): Promise<void> {
    checkOptions(options, "algorithm", "allowInsecure", "acceptRound2");
    const { acceptRound2, ...loading } = options;
    await ready();
    if (isShort(file) && isShort(signature) && isShort(message)) {
      const [name, insecure] = [named(options) ?? DEFAULT, options.allowInsecure === true];
      if (native.isValidOnce(name, file, signature, message, insecure)) return;
    }
    const key = await PublicKey.load(file, loading);
    await key.verify(signature, message, { acceptRound2 }).finally(() => key.destroy());
  }

  /** Resolves if the signature is valid, and otherwise rejects with `InvalidSignature`. */
  async verify(
    signature: Exclude<Bytes, string>,
    message: Message,
    options: MessageOptions & Round2Option = {},
  ): Promise<void> {
    checkOptions(options, "context", "acceptRound2");
    const policy = native.NativePolicy.allOf(lend([this.handle]), options.acceptRound2 === true);
    await judge(policy, [signature], message, options.context).finally(() => policy.free());
  }

  /** The contents of a key file. */
  async export(format: Format = "pem"): Promise<Uint8Array<ArrayBuffer>> {
    return this.handle.encodePublic(String(format)) as Uint8Array<ArrayBuffer>;
  }
}

export class PrivateKey extends Key {
  /** A new key, from the system's randomness. */
  static generate(algorithm: string = DEFAULT, options: SecretOptions = {}): Promise<PrivateKey> {
    return PrivateKey.#make(algorithm, undefined, options);
  }

  /** The key that the scheme's specification derives from 32 secret, uniform bytes. */
  static async fromSeed(
    seed: Exclude<Bytes, string>,
    algorithm: string = DEFAULT,
    options: SecretOptions = {},
  ): Promise<PrivateKey> {
    if (typeof seed === "string") throw new TypeError("a seed must be bytes");
    return PrivateKey.#make(algorithm, toBytes(seed, "a seed"), options);
  }

  /** Reads PKCS#8 or SEC 1, in PEM or DER, or a raw qTESLA key. */
  static async load(
    file: Bytes | Blob,
    options: LoadOptions & SecretOptions & { password?: Bytes } = {},
  ): Promise<PrivateKey> {
    checkOptions(options, "password", "algorithm", "allowInsecure", "verifyAfterSigning");
    await readyForKey();
    const handle = native.NativeKey.loadSecret(
      await readKeyFile(file),
      optionalBytes(options.password, "a password"),
      named(options),
      options.allowInsecure === true,
      options.verifyAfterSigning === true,
    );
    return new PrivateKey(handle);
  }

  static async #make(name: string, seed: Uint8Array | undefined, options: SecretOptions) {
    checkOptions(options, "allowInsecure", "verifyAfterSigning");
    await readyForKey();
    const [insecure, checks] = [options.allowInsecure, options.verifyAfterSigning];
    return new PrivateKey(
      native.NativeKey.generate(checkedName(name), seed, insecure === true, checks === true),
    );
  }

  publicKey(): PublicKey {
    return new PublicKey(this.handle.publicHalf());
  }

  async sign(message: Message, options: MessageOptions = {}): Promise<Uint8Array<ArrayBuffer>> {
    checkOptions(options, "context");
    return withPieces(message, (pieces) =>
      this.handle.sign(pieces, optionalBytes(options.context, "a context")),
    );
  }

  /** The contents of a secret key file, which is encrypted only if there is a `password`. */
  async export(
    format: Format = "pem",
    options: { password?: Bytes } = {},
  ): Promise<Uint8Array<ArrayBuffer>> {
    if (typeof format !== "string") throw new TypeError("the first argument must be a format");
    checkOptions(options, "password");
    if ("password" in options && options.password === undefined) {
      throw new TypeError("the password is undefined; to write the key in the clear, leave it out");
    }
    const password = optionalBytes(options.password, "a password");
    if (password?.length === 0) throw new Error("the password is empty");
    return this.handle.encodeSecret(format, password) as Uint8Array<ArrayBuffer>;
  }
}

function named({ algorithm }: LoadOptions): string | undefined {
  return algorithm === undefined ? undefined : checkedName(algorithm);
}

function checkedName(name: string): string {
  if (typeof name !== "string") throw new TypeError("an algorithm's name must be a string");
  return name;
}
