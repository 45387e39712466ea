// Gives the deductive agent another persona, and the abductive agent another model.
// node examples/swap.mjs [PROVIDER:NAME [BASE_URL [OTHER_NAME]]]
import { fileURLToPath } from "node:url";
import { createDebateGraph, createPanel } from "vulmoot";

const [model = "embedded", baseUrl, otherName] = process.argv.slice(2);
const [provider, name] = model.split(/:(.*)/);
const code = `int lookup(const int *table, int size, int index) {
    return index < size ? table[index] : -1;
}`;

const agents = await createPanel({
  // An entry may also be any LangChain chat model.
  models: {
    default: { provider, name, baseUrl },
    other: { provider, name: otherName ?? name, baseUrl, temperature: 0.7 },
  },
  agents: {
    deductive: { persona: fileURLToPath(new URL("personas/strict-auditor.yaml", import.meta.url)) },
    abductive: { model: "other" },
  },
});
const { decision } = await createDebateGraph({ agents }).compile().invoke({ code });
console.log(decision);
