/** build.js puts the file's bytes in the bundle. */
declare module "*.wasm.gz" {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}
