#!/usr/bin/env node
import { main } from "./program.js";

// A reader that has seen enough, such as `head`, closes the pipe. That is no fault of the run.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") process.exitCode = 3;
  });
}

const status = await main(process.argv.slice(2));
process.exitCode ??= status;
