// A strategy of your own: ask the model what looks riskiest, and look up rules by its words instead of by the code.
import { ruleReference } from "vulmoot";

/** @type {import("vulmoot").Strategy} */
const suspectFirst = async (inquiry, { rules, top = 3 }) => {
  // Whatever goes through `inquiry` is logged, cached, budgeted and replayed.
  const messages = [{ role: "user", content: inquiry.prompt("suspect") }];
  const suspicion = await inquiry.ask({ messages }, (reply) => reply.text.trim() || undefined);
  const found = await inquiry.search(rules, suspicion, top);
  return { references: found.map(ruleReference) };
};

// For --dry-run and the budget.
suspectFirst.mostCalls = 1;

export default suspectFirst;
