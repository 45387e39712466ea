// Imports the debate graph, and prints each turn as it ends.
// node examples/stream.mjs [PROVIDER:NAME [BASE_URL]]
import { createDebateGraph, createPanel } from "vulmoot";

const [model, baseUrl] = process.argv.slice(2);
const code = `void greet(const char *name) {
    char line[16];
    sprintf(line, "Hello, %s", name);
    puts(line);
}`;

const agents = await createPanel({ model, baseUrl });
const graph = createDebateGraph({ agents, maxRounds: 2 }).compile();

for await (const update of await graph.stream({ code }, { streamMode: "updates" })) {
  for (const { agent, round, opinion, failure } of (update.open ?? update.debate)?.turns ?? []) {
    console.log(`round ${round}, ${agent}: ${opinion?.verdict ?? failure.reason}`);
  }
  if (update.report) console.log(update.report.decision);
}
