export { InvalidSignature } from "./errors.js";
export type {
  KeyOptions,
  LoadOptions,
  MessageOptions,
  Round2Option,
  SecretOptions,
} from "./keys.js";
export { algorithms, holdsSecretKey, PrivateKey, PublicKey } from "./keys.js";
export { Policy } from "./policy.js";
export type { ProgressOption, ReleaseOptions } from "./release.js";
export { checksumList, verifyRelease } from "./release.js";
export type * from "./types.js";
