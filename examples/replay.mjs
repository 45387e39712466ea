// Records a debate, then runs the graph again from the log alone and goes through its turns.
// node examples/replay.mjs [PROVIDER:NAME [BASE_URL]]
import { createDebateGraph, createPanel, record, replay } from "vulmoot";

const [model, baseUrl] = process.argv.slice(2);
const code = `int close_session(struct session *session) {
    free(session);
    return session->status;
}`;

const graph = createDebateGraph({ agents: await createPanel({ model, baseUrl }) }).compile();
const folder = `.vulmoot/example-${Date.now()}`;
await graph.invoke({ code }, record(folder));
console.log(`recorded in ${folder}`);

// No model is called from here on. If a request or the decision departs from the log, this throws.
const run = await replay(folder, { graph });
for (const { agent, round, opinion, failure } of run.turns()) {
  console.log(`round ${round}, ${agent}: ${opinion?.verdict ?? failure.reason}`);
}
for (const { decision } of run.decisions()) console.log(`replayed: ${decision.verdict} by ${decision.basis}`);
