// verify.html in a real Chromium, opened from the disk.

import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const PAGE = pathToFileURL(process.env.QTESLA_PAGE).href;

export function launch() {
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" });
  return chromium.launch({ executablePath: executablePath.trim() });
}

export function qtesla(folder, ...words) {
  return execFileSync(process.env.QTESLA_CLI, words, { cwd: folder, stdio: "pipe" });
}

/** `complaints` gathers every error, and every request that leaves the page. */
export async function open(browser, { url = PAGE, ...options } = {}) {
  const page = await browser.newPage(options);
  const complaints = [];
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("console", (message) => complaints.push(message.text()));
  page.on("request", (request) => {
    if (request.url() !== url && !request.url().startsWith("blob:")) complaints.push(request.url());
  });
  await page.goto(url);
  return { page, complaints };
}

/** `input` is "keys", "files" or "folder". */
export async function choose(page, input, paths) {
  await page.setInputFiles(`#${input}`, paths);
  return settled(page);
}

export async function settled(page, timeout = 60_000) {
  await page.waitForSelector('#result:not([data-state="working"])', { timeout });
  return page.evaluate(() => ({
    state: document.querySelector("#result").dataset.state,
    // biome-ignore lint/performance/useDomNodeTextContent: hidden text must not count.
    text: document.querySelector("main").innerText,
    outcomes: Object.fromEntries(
      Array.from(document.querySelectorAll("#rows tr"), (row) => [
        row.cells[0].textContent,
        row.dataset.outcome,
      ]),
    ),
  }));
}
