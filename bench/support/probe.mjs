// Loaded into a measured process with --import. At exit it writes what the process used to descriptor 3.
import { subscribe } from "node:diagnostics_channel";
import { existsSync, readFileSync, writeSync } from "node:fs";

function clocks() {
  const { user, system } = process.cpuUsage();
  return { wall: performance.now() / 1000, cpu: (user + system) / 1e6 };
}

/** On Linux, `maxRSS` starts at the size of the parent. */
function peakKilobytes() {
  const status = existsSync("/proc/self/status") ? readFileSync("/proc/self/status", "utf8") : "";
  return Number(/VmHWM:\s*(\d+)/.exec(status)?.[1] ?? process.resourceUsage().maxRSS);
}

let [calls, answers, first, last] = [0, 0];
// Node's fetch and the undici package both report here.
subscribe("undici:request:create", ({ request }) => {
  if (request.method === "POST" && calls++ === 0) first = clocks();
});
subscribe("undici:request:trailers", ({ request }) => {
  // Reading the clocks at every answer would itself show in the figures.
  if (request.method === "POST" && ++answers === calls) last = clocks();
});

process.on("exit", () => {
  const calling = first && last && { wall: last.wall - first.wall, cpu: last.cpu - first.cpu };
  const megabytes = (peakKilobytes() * 1024) / 1e6;
  writeSync(3, JSON.stringify({ cpu: clocks().cpu, megabytes, calls, before: first, calling }));
});
