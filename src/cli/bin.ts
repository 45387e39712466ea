#!/usr/bin/env node
import { fstatSync, writeFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { main } from "./program.js";

// Scoring reads a log quickly, and V8 would let its garbage double the peak memory. Commands that make calls keep V8's
// default, since collecting more often costs them a sixth more CPU.
if (process.argv[2] === "score") setFlagsFromString("--heap-growing-percent=30");

// Node takes a short write to a file, as on a full disk, for a whole one. This writes the rest, or fails.
if (fstatSync(1).isFile()) {
  process.stdout._write = (chunk: Buffer, _encoding, done): void => {
    try {
      writeFileSync(1, chunk);
      done();
    } catch (error) {
      done(error as Error);
    }
  };
}

// A reader that has seen enough, such as `head`, closes the pipe. That is no fault of the run.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code === "EPIPE") return;
    process.exitCode = 3;
    if (stream === process.stdout) console.error(`error: standard output is incomplete: ${error.message}.`);
  });
}

const status = await main(process.argv.slice(2));
process.exitCode ??= status;
