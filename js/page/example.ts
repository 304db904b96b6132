// A small release, which two fresh keys sign on the spot.

import { checksumList, PrivateKey } from "../lib/index.js";
import type { Chosen, Inputs } from "./messages.js";

const FILES = {
  "install.sh": "#!/bin/sh\necho 'Installing the example.'\n",
  "README.txt": "This release is only an example.\n",
  "data/table.csv": "prime,square\n2,4\n3,9\n",
};
const SIGNERS = { "example-qtesla.pub": "qTESLA-p-III", "example-ml-dsa.pub": "ML-DSA-65" };

export async function example(): Promise<Inputs> {
  const list = await checksumList(FILES);
  const keys: Chosen[] = [];
  const files = Object.entries(FILES).map(([path, text]): Chosen => [path, new Blob([text])]);
  files.push(["SHA512SUMS", new Blob([list])]);
  for (const [path, algorithm] of Object.entries(SIGNERS)) {
    const key = await PrivateKey.generate(algorithm);
    keys.push([path, new Blob([await key.publicKey().export()])]);
    files.push([
      `SHA512SUMS.${key.fingerprint.slice(0, 16)}.sig`,
      new Blob([await key.sign(list)]),
    ]);
    key.destroy();
  }
  return { keys, files };
}
