// How long the command takes to start.
import { execFileSync } from "node:child_process";
import { COMMAND, median } from "../support/processes.mjs";

/** One start is short and noisy, so a run is several. */
const STARTS_PER_RUN = 7;

function millisecondsOf(...args) {
  const started = performance.now();
  // Loading extra certificates would add the same time to both, and flatter the ratio.
  execFileSync(process.execPath, args, { env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined } });
  return performance.now() - started;
}

export function measure({ runs }) {
  const results = Array.from({ length: runs * STARTS_PER_RUN }, () => ({
    help: millisecondsOf(COMMAND, "--help"),
    node: millisecondsOf("-e", "0"),
  }));
  const mid = (pick) => median(results.map(pick));
  return [
    {
      name: "vulmoot --help, over node -e 0",
      value: mid(({ help, node }) => help / node),
      most: 3,
      from: `${mid(({ help }) => help).toFixed(0)} ms over ${mid(({ node }) => node).toFixed(0)} ms`,
    },
  ];
}
