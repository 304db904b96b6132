// Times p-III beside @noble/post-quantum's ML-DSA-65, in alternating turns of 20 ms.

import { ml_dsa65 } from "@noble/post-quantum/ml-dsa.js";
import { PrivateKey, PublicKey } from "../dist/index.js";

const message = new Uint8Array(280);
const secret = await PrivateKey.generate();
const loaded = secret.publicKey();
const raw = await loaded.export("raw");
const file = await loaded.export("der");
const signature = await secret.sign(message);
const theirs = ml_dsa65.keygen();
const theirSignature = ml_dsa65.sign(message, theirs.secretKey);

async function loadAndVerify() {
  const key = await PublicKey.load(file);
  await key.verify(signature, message);
  key.destroy();
}

const theirVerify = () => ml_dsa65.verify(theirSignature, message, theirs.publicKey);
const contests = {
  "sign with a loaded key": [
    () => secret.sign(message),
    () => ml_dsa65.sign(message, theirs.secretKey),
  ],
  "verify with a loaded key": [() => loaded.verify(signature, message), theirVerify],
  "verify from key bytes": [() => PublicKey.verifyOnce(raw, signature, message), theirVerify],
  "load a key file, and verify": [loadAndVerify, theirVerify],
};

async function turn(call, totals) {
  const start = performance.now();
  while (performance.now() < start + 20) {
    await call();
    totals.calls++;
  }
  totals.milliseconds += performance.now() - start;
}

async function microseconds(calls, turns) {
  const totals = calls.map(() => ({ calls: 0, milliseconds: 0 }));
  for (let done = 0; done < turns; done++) {
    for (const [index, call] of calls.entries()) await turn(call, totals[index]);
  }
  return totals.map(({ calls, milliseconds }) => (1000 * milliseconds) / calls);
}

console.log("operation\tqTESLA-p-III, µs\tML-DSA-65, µs\tours over theirs");
for (const [name, calls] of Object.entries(contests)) {
  await microseconds(calls, 25);
  const [ours, peer] = await microseconds(calls, 100);
  console.log([name, ours.toFixed(0), peer.toFixed(0), (ours / peer).toFixed(2)].join("\t"));
}
