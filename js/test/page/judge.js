// For tests/releases. Each line of input is a case, and each line of output is what the page showed.

import { createInterface } from "node:readline";
import { choose, launch, open, settled } from "./driver.js";

const browser = await launch();
const { page, complaints } = await open(browser);
for await (const line of createInterface({ input: process.stdin })) {
  const { keys, folder, ignoreMissing } = JSON.parse(line);
  await page.reload();
  await page.setChecked("#some", ignoreMissing);
  await choose(page, "folder", folder);
  await choose(page, "keys", keys);
  console.log(JSON.stringify({ ...(await settled(page)), complaints }));
}
await browser.close();
