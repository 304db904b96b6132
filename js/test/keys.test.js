import assert from "node:assert/strict";
import { createPublicKey, verify } from "node:crypto";
import { Readable } from "node:stream";
import { test } from "node:test";
import { inspect } from "node:util";
import { ml_dsa65 } from "@noble/post-quantum/ml-dsa.js";
import { algorithms, holdsSecretKey, PrivateKey, PublicKey } from "qtesla";
import { cause, invalid, vector } from "./support.js";

const secret = await PrivateKey.generate();
const key = secret.publicKey();

for (const { name, status } of await algorithms()) {
  test(`${name} signs, and its keys survive their files`, async () => {
    const isGated = ["experimental", "withdrawn", "broken"].includes(status);
    if (isGated) await assert.rejects(PrivateKey.generate(name), cause(new RegExp(status)));
    const options = { algorithm: name, allowInsecure: isGated };
    const made = await PrivateKey.generate(name, {
      allowInsecure: isGated,
      verifyAfterSigning: true,
    });
    const signer = await PrivateKey.load(await made.export("der"), options);
    const verifier = await PublicKey.load(await made.publicKey().export(), options);
    const signature = await signer.sign("one");
    assert.equal(await verifier.verify(signature, "one"), undefined);
    await assert.rejects(verifier.verify(signature, "two"), invalid);
    assert.deepEqual([verifier.algorithm.name, verifier.fingerprint], [name, made.fingerprint]);
  });
}

test("Node's own OpenSSL accepts our ECDSA and Ed25519", async () => {
  const hashes = { "ECDSA-P-256": "sha256", "ECDSA-P-384": "sha384", Ed25519: null };
  for (const [name, hash] of Object.entries(hashes)) {
    const signer = await PrivateKey.generate(name);
    const theirs = createPublicKey(Buffer.from(await signer.publicKey().export()));
    assert.ok(verify(hash, Buffer.from("one"), theirs, await signer.sign("one")));
  }
});

test("a seed and a context mean what they mean to another ML-DSA", async () => {
  const [seed, message, context] = [32, 5, 3].map((length) => new Uint8Array(length).fill(length));
  const [ours, theirs] = [await PrivateKey.fromSeed(seed, "ML-DSA-65"), ml_dsa65.keygen(seed)];
  assert.ok(
    ml_dsa65.verify(await ours.sign(message, { context }), message, theirs.publicKey, { context }),
  );
  const signature = ml_dsa65.sign(message, theirs.secretKey, { context });
  await ours.publicKey().verify(signature, message, { context });
  await assert.rejects(ours.publicKey().verify(signature, message), invalid);
  await assert.rejects(secret.sign(message, { context }), cause(/only ML-DSA/));
});

test("every form of a message is the same message", async () => {
  const bytes = Uint8Array.from({ length: 2_500_000 }, (_, index) => index % 251);
  const signature = await secret.sign(bytes);
  const padded = Buffer.concat([Buffer.alloc(4), bytes]);
  const forms = [
    bytes.buffer,
    new Uint32Array(padded.buffer, padded.byteOffset + 4, bytes.length / 4),
    new Blob([bytes]),
    new Blob([bytes]).stream(),
    Readable.from([bytes.subarray(0, 7), new Uint8Array(0), bytes.subarray(7)]),
  ];
  for (const form of forms) await key.verify(signature, form);
  await assert.rejects(key.verify(signature, new Blob([bytes, "x"])), invalid);
});

test("a stream's own failure reaches the caller, and is no verdict", async () => {
  const failure = new Error("the connection broke");
  const broken = () => new ReadableStream({ pull: (controller) => controller.error(failure) });
  await assert.rejects(secret.sign(broken()), failure);
  await assert.rejects(key.verify(await secret.sign(""), broken()), failure);
});

test("an argument of the wrong type is a TypeError", async () => {
  const signature = await secret.sign("");
  for (const message of [undefined, null, 0, {}, [1]]) {
    await assert.rejects(secret.sign(message), TypeError);
    await assert.rejects(key.verify(signature, message), TypeError);
  }
  await assert.rejects(secret.sign(Readable.from(["text"])), TypeError);
  await assert.rejects(key.verify("AAAA", ""), TypeError);
  await assert.rejects(PublicKey.load(7), TypeError);
  await assert.rejects(PublicKey.load(await key.export(), { algorithm: 7 }), TypeError);
  await assert.rejects(secret.export({ password: "would be ignored" }), TypeError);
});

test("an option that would be ignored is refused", async () => {
  for (const options of [{ passphrase: "x" }, { password: undefined }, "x", new Uint8Array(1)]) {
    await assert.rejects(secret.export("pem", options), TypeError);
  }
  await assert.rejects(secret.sign("m", "a context"), TypeError);
});

test("a stream that has ended is not taken for the empty message", async () => {
  const stream = Readable.from([Buffer.from("once")]);
  await secret.sign(stream);
  await assert.rejects(secret.sign(stream), { name: "TypeError", message: /already been read/ });
});

test("a bad key gives its cause, and the module goes on working", async () => {
  const pem = Buffer.from(await key.export());
  await assert.rejects(PublicKey.load(await secret.export()), cause(/secret key/));
  await assert.rejects(PrivateKey.load(pem), cause(/public key/));
  await assert.rejects(PublicKey.load(new Uint8Array(2 << 20)), cause(/1 MiB/));
  await assert.rejects(PrivateKey.fromSeed(new Uint8Array(31)), cause(/32 bytes/));
  const two = `${pem}${vector("golden/qTESLA-p-I.pub.pem")}`;
  await assert.rejects(PublicKey.load(two), cause(/several keys/));
  for (const file of [pem, await key.export("der")]) {
    for (const length of [0, 1, 3, 30, 1000, file.length - 40]) {
      await assert.rejects(PublicKey.load(file.subarray(0, length)), cause(/./));
    }
  }
  await key.verify(await secret.sign(""), "");
});

test("verifying once takes any key file, and keeps the gate", async () => {
  const signature = await secret.sign("one");
  await PublicKey.verifyOnce(await key.export(), signature, new Blob(["one"]));
  const weak = ["pub.raw", "sig"].map((ending) => vector(`golden/RingTesla-I.${ending}`));
  const gated = PublicKey.verifyOnce(...weak, vector("golden/message.txt"), {
    algorithm: "RingTesla-I",
  });
  await assert.rejects(gated, cause(/withdrawn/));
});

test("a password encrypts a key", async () => {
  const sealed = await secret.export("pem", { password: "open sesame" });
  await assert.rejects(PrivateKey.load(sealed), cause(/needs a passphrase/));
  await assert.rejects(PrivateKey.load(sealed, { password: "open" }), cause(/wrong passphrase/));
  const opened = await PrivateKey.load(sealed, { password: "open sesame" });
  assert.equal(opened.fingerprint, key.fingerprint);
  assert.ok(await holdsSecretKey(sealed));
});

test("a secret key is recognised in each format, and a public key is not", async () => {
  for (const format of ["pem", "der", "raw"]) {
    assert.equal(await holdsSecretKey(await secret.export(format)), true);
    assert.equal(await holdsSecretKey(await key.export(format)), false);
  }
});

test("a round-2 signature is explained, and accepted only on request", async () => {
  const old = await PrivateKey.generate("qTESLA-p-I-r2");
  const signature = await old.sign("old");
  const verifier = await PublicKey.load(await old.publicKey().export("raw"), {
    algorithm: "qTESLA-p-I",
  });
  await assert.rejects(verifier.verify(signature, "old"), { ...invalid, message: /round-2/ });
  await verifier.verify(signature, "old", { acceptRound2: true });
});

test("a destroyed key finishes its call, and makes no other", async () => {
  const doomed = await PrivateKey.generate("qTESLA-p-I");
  const [verifier, pending] = [doomed.publicKey(), doomed.sign(new Blob(["late"]))];
  assert.doesNotMatch(inspect(doomed, { depth: 9, showHidden: true }), /Uint8Array|Buffer/);
  doomed.destroy();
  await verifier.verify(await pending, "late");
  await assert.rejects(doomed.sign(""), cause(/destroyed/));
});
