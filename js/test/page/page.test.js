import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { PublicKey } from "qtesla";
import { vector } from "../support.js";
import { choose, launch, open, qtesla, settled } from "./driver.js";

const MARKUP = "<img src=x onerror=alert(1)>";
const browser = await launch();
const home = mkdtempSync(join(tmpdir(), "qtesla-page-"));
const at = (...names) => names.map((name) => join(home, name));
const host = createServer((_, response) => response.end(readFileSync(process.env.QTESLA_PAGE)));
await once(host.listen(0, "127.0.0.1"), "listening");
after(async () => {
  host.close();
  await browser.close();
  rmSync(home, { recursive: true });
});

mkdirSync(join(home, "dist"));
for (const name of ["app", MARKUP, "exe\u202etxt.", "dist/app"])
  writeFileSync(join(home, name), name);
qtesla(home, "keygen", "--out", "release");
qtesla(home, "keygen", "--out", "old", "--params", "qTESLA-p-I-r2");
qtesla(home, "keygen", "--out", "weak", "--params", "qTESLA-I-s", "--allow-insecure");
qtesla(home, "sign", "--key", "release.key", "app", MARKUP, "exe\u202etxt.");
qtesla(home, "sign", "--key", "release.key", "--manifest", "dist/SUMS", "dist");

function onPage(name, run, options) {
  test(name, async () => {
    const { page, complaints } = await open(browser, options);
    await run(page);
    assert.deepEqual(complaints, []);
    await page.close();
  });
}

test("the page is under 700 KB gzipped", () => {
  assert.ok(gzipSync(readFileSync(process.env.QTESLA_PAGE)).length < 700_000);
});

onPage(
  "the example verifies until it is tampered with, by keyboard alone and on a phone",
  async (page) => {
    for (const [state, outcome] of [
      ["passed", "ok"],
      ["failed", "changed"],
    ]) {
      await page.keyboard.press("Tab");
      await page.keyboard.press("Enter");
      const shown = await settled(page);
      assert.deepEqual([shown.state, shown.outcomes["install.sh"]], [state, outcome]);
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    }
  },
  { viewport: { width: 320, height: 640 } },
);

onPage("the example's keys go when the user chooses files", async (page) => {
  await page.click("#example");
  await settled(page);
  const { state, text } = await choose(page, "files", at("app", "app.sig"));
  assert.equal(state, "waiting");
  assert.doesNotMatch(text, /example-qtesla/);
});

onPage("a key shows its fingerprint and status, and a verdict goes with its key", async (page) => {
  await choose(page, "keys", at("release.pub"));
  const { state, text } = await choose(page, "files", at("app", "app.sig"));
  const { fingerprint } = await PublicKey.load(readFileSync(join(home, "release.pub")));
  assert.equal(state, "passed");
  assert.ok(text.replaceAll(" ", "").includes(fingerprint));
  assert.match(text, /qTESLA-p-III recommended.*Signed by release\.pub/s);
  await page.click("text=Remove");
  assert.deepEqual(await settled(page).then((it) => [it.state, it.outcomes]), ["waiting", {}]);
});

onPage("a key among the files is not trusted", async (page) => {
  assert.equal((await choose(page, "files", at("app", "app.sig", "release.pub"))).state, "waiting");
  assert.equal((await choose(page, "keys", at("old.pub"))).outcomes.app, "invalid");
});

async function drop(page, zone, ...names) {
  const session = await page.context().newCDPSession(page);
  const { x, y } = await page.locator(`${zone} h2`).boundingBox();
  const data = { items: [], files: at(...names), dragOperationsMask: 1 };
  const before = await page.innerText("main");
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await session.send("Input.dispatchDragEvent", { type, x: x + 5, y: y + 5, data });
  }
  await page.waitForFunction((old) => document.querySelector("main").outerText !== old, before);
  return settled(page);
}

onPage(
  "on a static host, a dropped folder is walked",
  async (page) => {
    await drop(page, "#keys-zone", "release.pub");
    const { outcomes } = await drop(page, "#files-zone", "dist");
    assert.deepEqual(outcomes, { "dist/SUMS": "ok", "dist/app": "ok" });
  },
  { url: `http://127.0.0.1:${host.address().port}/` },
);

onPage("from a disk, files can be dropped, and a dropped folder gets a way out", async (page) => {
  await drop(page, "#keys-zone", "release.pub");
  assert.match((await drop(page, "#files-zone", "dist")).text, /Press “Choose a folder”/);
  assert.equal((await drop(page, "#files-zone", "app", "app.sig")).state, "passed");
});

onPage("a folder whose name has a backslash hides no changed file", async (page) => {
  for (const name of ["twins/bin/x", "twins/bin\\x"])
    mkdirSync(join(home, name), { recursive: true });
  writeFileSync(join(home, "twins/bin/x/run"), "good");
  qtesla(home, "sign", "--key", "release.key", "--manifest", "twins/SUMS", "twins");
  writeFileSync(join(home, "twins/bin\\x/run"), "good");
  writeFileSync(join(home, "twins/bin/x/run"), "evil");
  await choose(page, "keys", at("release.pub"));
  assert.match(
    (await choose(page, "folder", join(home, "twins"))).text,
    /two files have this name/,
  );
});

onPage("a secret key is refused in either input", async (page) => {
  const advice = /release\.key is a secret key, and it should not have been shared/;
  assert.match((await choose(page, "files", at("release.key"))).text, advice);
  await page.click("#clear-files");
  await choose(page, "files", at("app", "app.sig"));
  const { state, text } = await choose(page, "keys", at("release.pub", "release.key"));
  assert.equal(state, "trouble");
  assert.match(text, advice);
});

onPage("wrong files give a cause", async (page) => {
  writeFileSync(join(home, "bad.toml"), "threshold = ");
  writeFileSync(join(home, "lacking.toml"), '[[signer]]\nkeys = ["keys/gone.pub"]');
  writeFileSync(join(home, "empty.pub"), "");
  await choose(page, "files", at("app", "app.sig"));
  const causes = {
    "weak.pub": /qTESLA-I-s is broken: \w+/,
    "app.sig": /app\.sig: \w+/,
    "empty.pub": /empty\.pub: \w+/,
    "bad.toml": /invalid policy: line 1/,
    "lacking.toml": /keys\/gone\.pub, so add that file/,
  };
  for (const [name, cause] of Object.entries(causes)) {
    const { state, text } = await choose(page, "keys", at(name));
    assert.equal(state, "trouble");
    assert.match(text, cause);
    await page.click("#clear-keys");
  }
});

onPage("a round-2 signature passes only once the reader has accepted that", async (page) => {
  const name = "1.65-qTESLA-p-I-r2";
  const file = (from, to) => ({
    name: to,
    mimeType: "",
    buffer: vector(`interop/${name}.${from}`),
  });
  await choose(page, "keys", [file("pub.pem", "old.pub")]);
  assert.equal(
    (await choose(page, "files", [file("msg", "m"), file("sig", "m.sig")])).state,
    "failed",
  );
  await page.check("#round2");
  assert.match((await settled(page)).text, /Verified.*under the round-2 revision/s);
});

onPage("names, signers and subjects stay text", async (page) => {
  // Nothing checks a certificate's signature, so its subject can be overwritten.
  const pem = vector("interop/1.70-qTESLA-p-I.cert.pem");
  const { subject } = (await PublicKey.load(pem)).certificate;
  const der = Buffer.from(pem.toString().replace(/-----.*-----/g, ""), "base64");
  der.write("<img>", der.lastIndexOf(subject.split(/[=,]/)[1]));
  writeFileSync(join(home, "marked.der"), der);
  writeFileSync(
    join(home, "policy.toml"),
    `[[signer]]\nname = "${MARKUP}"\nkeys = ["release.pub"]\n[[signer]]\nkeys = ["marked.der"]`,
  );
  await choose(page, "keys", at("policy.toml", "release.pub", "marked.der"));
  const signed = [MARKUP, "exe\u202etxt."].flatMap((name) => [name, `${name}.sig`]);
  const { outcomes, text } = await choose(page, "files", at(...signed));
  assert.deepEqual([outcomes[MARKUP], outcomes["exe\\u{202e}txt."]], ["ok", "ok"]);
  assert.ok(text.includes(`Signed by “${MARKUP}”`));
  assert.match(text, /certificate for .*<img.?>/);
  assert.equal(await page.locator("img").count(), 0);
});
