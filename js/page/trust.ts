// Making a policy of the first input.

import { Policy, PublicKey, type Round2Option } from "../lib/index.js";
import type { Chosen, KeyRow, Trust } from "./messages.js";

interface Offered {
  readonly row: KeyRow;
  readonly contents: Blob;
}

export async function readTrust(
  chosen: readonly Chosen[],
  secrets: ReadonlySet<Blob>,
  options: Round2Option,
): Promise<{ trust: Trust; policy?: Policy }> {
  const policies = chosen.filter(([path]) => isPolicy(path));
  const offered = chosen.map(([path, contents]): Offered => {
    const role = isPolicy(path) ? "policy" : policies.length > 0 ? "unused" : "key";
    const refusal = secrets.has(contents) ? "this is a secret key" : undefined;
    return { row: { path, role, refusal }, contents };
  });
  const rows = offered.map(({ row }) => row);
  try {
    const [written, another] = policies;
    if (another) throw new Error("there are several policy files, so remove all but one");
    const policy = await (written ? byPolicy(written, offered, options) : byKeys(offered, options));
    const demand = written && { threshold: policy.threshold, signers: policy.signers };
    return { trust: { rows, demand }, policy };
  } catch (error) {
    return { trust: { rows, refusal: (error as Error).message } };
  }
}

async function byKeys(offered: readonly Offered[], options: Round2Option): Promise<Policy> {
  const keys: PublicKey[] = [];
  for (const result of await Promise.allSettled(offered.map(load))) {
    if (result.status === "rejected") throw result.reason;
    keys.push(result.value);
  }
  const twin = keys.findIndex((key, at) =>
    keys.slice(0, at).some((it) => it.fingerprint === key.fingerprint),
  );
  if (twin >= 0) throw new Error(`${offered[twin]?.row.path} is there twice, so remove one copy`);
  return Policy.allOf(keys, options);
}

function byPolicy([home, text]: Chosen, offered: readonly Offered[], options: Round2Option) {
  const secret = offered.find(({ row }) => row.refusal);
  if (secret) throw new Error(`${secret.row.path}: ${secret.row.refusal}`);
  const taken = new Map<Offered, string>();
  const readKey = (path: string) => {
    const wanted = resolved(home, path);
    const exact = offered.filter(({ row }) => row.path === wanted);
    // Files that were chosen one by one have lost their folders.
    const loose = offered.filter(({ row }) => row.path === wanted.split("/").at(-1));
    const [found, another] = exact.length > 0 ? exact : loose;
    if (!found) throw new Error(`the policy names the key ${path}, so add that file too`);
    if (another || (taken.get(found) ?? wanted) !== wanted) {
      throw new Error(`several keys have the name of ${path}, so choose the policy’s whole folder`);
    }
    taken.set(found, wanted);
    found.row.role = "key";
    if (exact.length === 0) found.row.takenFor = path;
    return load(found);
  };
  return Policy.fromToml(text, readKey, options);
}

async function load({ row, contents }: Offered): Promise<PublicKey> {
  try {
    if (row.refusal) throw new Error(row.refusal);
    const key = await PublicKey.load(contents);
    const { algorithm, fingerprint, certificate } = key;
    row.facts = { algorithm, fingerprint, certificate };
    if (algorithm.needsOptIn) {
      throw new Error(`${algorithm.name} is ${algorithm.status}: ${algorithm.statusReason}`);
    }
    return key;
  } catch (error) {
    row.refusal = (error as Error).message;
    throw new Error(`${row.path}: ${row.refusal}`);
  }
}

function isPolicy(path: string): boolean {
  return /\.toml(\.txt)?$/i.test(path);
}

/** `path`, as seen from the folder of the file `home`. */
function resolved(home: string, path: string): string {
  const parts = home.split("/").slice(0, -1);
  for (const part of path.split("/")) {
    if (part === ".." && parts.length > 0 && parts.at(-1) !== "..") parts.pop();
    else if (part !== "." && part !== "") parts.push(part);
  }
  return parts.join("/");
}
