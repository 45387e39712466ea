// The limit: node bare-fetch.mjs URL SCRIPTS IN_FLIGHT sends the requests and parses the answers, and nothing else.
import pLimit from "p-limit";
import { forEachScript } from "./scripts.mjs";

const [url, path, inFlight] = process.argv.slice(2);
const slots = pLimit(Number(inFlight));

async function call(body) {
  const headers = { "content-type": "application/json" };
  const response = await fetch(`${url}/chat/completions`, { method: "POST", headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

await forEachScript(path, Number(inFlight), async ({ rounds }) => {
  for (const round of rounds) await slots.map(round, call);
});
