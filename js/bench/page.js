// Verifies a file of 2 GiB on the page, and watches the memory of the tab's process. Linux only.

import { mkdtempSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { choose, launch, open, qtesla, settled } from "../test/page/driver.js";

const home = mkdtempSync(join(tmpdir(), "qtesla-page-"));
const at = (name) => join(home, name);
writeFileSync(at("big"), "");
truncateSync(at("big"), 2 ** 31);
qtesla(home, "keygen", "--out", "release");
qtesla(home, "sign", "--key", "release.key", "big");

const browser = await launch();
const { page } = await open(browser);
await choose(page, "keys", at("release.pub"));
const session = await browser.newBrowserCDPSession();
const { processInfo } = await session.send("SystemInfo.getProcessInfo");

/** The most that any process of this type has held, with its share of Chromium's own code. */
function peakMegabytes(wanted) {
  const peak = ({ id }) => readFileSync(`/proc/${id}/status`, "utf8").match(/VmHWM:\s*(\d+)/)[1];
  return Math.round(
    Math.max(...processInfo.filter(({ type }) => type === wanted).map(peak)) * 0.001024,
  );
}

const before = ["renderer", "browser"].map(peakMegabytes);
const start = performance.now();
await page.setInputFiles("#files", [at("big"), at("big.sig")]);
const { state } = await settled(page, 600_000);
console.log(`2 GiB: ${state} in ${((performance.now() - start) / 1000).toFixed(1)} s`);
console.log(`peak MB of the tab: ${before[0]} before, ${peakMegabytes("renderer")} after`);
console.log(`peak MB of the browser: ${before[1]} before, ${peakMegabytes("browser")} after`);
console.log(`the page, gzipped: ${gzipSync(readFileSync(process.env.QTESLA_PAGE)).length} bytes`);
await browser.close();
rmSync(home, { recursive: true });
