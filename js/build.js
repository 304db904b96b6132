// Usage: node build.js FOLDER
// Bundles dist/index.js from lib/ and generated/, and writes the page as FOLDER/verify.html.

import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";

function bundle(entry, options) {
  const common = { bundle: true, write: false, target: "es2022", loader: { ".gz": "binary" } };
  return buildSync({ entryPoints: [entry], ...common, ...options }).outputFiles[0].text;
}

function allowed(text) {
  return `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
}

function page() {
  const worker = bundle("page/worker.ts", { minify: true });
  const script = bundle("page/main.ts", { define: { WORKER_SOURCE: JSON.stringify(worker) } });
  const style = readFileSync("page/style.css", "utf8");
  // The browser itself then refuses any request, and any script or style but these.
  const policy = [
    "default-src 'none'",
    `script-src ${allowed(script)} 'wasm-unsafe-eval'`,
    `style-src ${allowed(style)}`,
    "worker-src blob:",
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; ");
  const { version } = JSON.parse(readFileSync("package.json", "utf8"));
  const parts = { policy, style, script, version };
  return readFileSync("page/verify.html", "utf8").replace(/{{(\w+)}}/g, (_, name) => parts[name]);
}

const wasm = readFileSync("generated/native_bg.wasm");
writeFileSync("generated/native.wasm.gz", gzipSync(wasm, { level: 9 }));
writeFileSync("dist/index.js", bundle("lib/index.ts", { format: "esm" }));
writeFileSync(join(process.argv[2], "verify.html"), page());
