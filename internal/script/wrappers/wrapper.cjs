const { readFileSync, writeFileSync } = require("node:fs");
const { createRequire } = require("node:module");
const { dirname } = require("node:path");

const [codeFile, outcomeFile, name] = process.argv.splice(2);
const lines = readFileSync(0, "utf8").split("\n").filter(Boolean);
const vars = Object.fromEntries(lines.map((line) => line.split(":").map((part) => Buffer.from(part, "hex").toString())));
const AsyncFunction = Object.getPrototypeOf(async () => {}).constructor;

/** @param {unknown} error */
function fail(error) {
  console.error(error);
  writeFileSync(outcomeFile, JSON.stringify({ thrown: String(error) || "an empty error" }));
  process.exit(1);
}

/** @returns {(...values: unknown[]) => Promise<unknown>} */
function compile() {
  try {
    return new AsyncFunction("vars", "require", "__dirname", readFileSync(codeFile, "utf8").replace(/^#!.*/, ""));
  } catch (error) {
    console.error(String(error));
    process.exit(1);
  }
}

const script = compile();
writeFileSync(outcomeFile, "");
process.on("uncaughtException", fail);
script(vars, createRequire(name), dirname(name))
  .then((result) => writeFileSync(outcomeFile, JSON.stringify({ result: result ?? null })))
  .catch(fail);
