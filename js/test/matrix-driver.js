// For tests/matrix. Each line is a call's name and its paths, with tabs between them.

import { createReadStream, readFileSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { InvalidSignature, PrivateKey, PublicKey } from "qtesla";

const calls = {
  async keygen(algorithm, secret, key) {
    const made = await PrivateKey.generate(algorithm);
    writeFileSync(secret, await made.export());
    writeFileSync(key, await made.publicKey().export());
  },
  async sign(secret, message, signature) {
    const key = await PrivateKey.load(readFileSync(secret));
    writeFileSync(signature, await key.sign(createReadStream(message)));
  },
  async verify(file, message, signature) {
    const key = await PublicKey.load(readFileSync(file));
    await key.verify(readFileSync(signature), createReadStream(message));
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const [call, ...paths] = line.split("\t");
  try {
    await calls[call](...paths);
    console.log("true");
  } catch (error) {
    if (!(error instanceof InvalidSignature)) throw error;
    console.log("false");
  }
}
