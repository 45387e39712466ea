// Measures the protocol of appeal.mjs on a benchmark, then replays the run.
// node examples/own-protocol/evaluate.mjs DATASET [PROVIDER:NAME [BASE_URL]]
import { createPanel, evaluate, replay } from "vulmoot";
import appeal from "./appeal.mjs";

const [dataset, model, baseUrl] = process.argv.slice(2);
const [screener, sceptic] = await createPanel({ config: `${import.meta.dirname}/vulmoot.config.yaml`, model, baseUrl });
const graph = appeal({ screener, sceptic }).compile();

const { run, pairs } = await evaluate(dataset, { graph, maxCalls: 1000 });
console.log(`${pairs.correct} of ${pairs.total} pairs correct`);
console.log(`replayed ${[...(await replay(run, { graph })).turns()].length} turns`);
