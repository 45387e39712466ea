import { ASSUMED_REPLY_TOKENS } from "../../../core/chat.js";
import { gridText } from "../../io/tables/render.js";
import { count, dollars, table } from "../../io/terminal/text.js";
import { number } from "../../io/wording.js";
import type { BatchImport } from "../batch/import.js";
import type { Amounts, Estimate } from "../estimate.js";
import type { SpendingReport } from "../log/spending.js";
import { spendingTable } from "./spending-table.js";

export function spendingText(spending: SpendingReport): string {
  if (spending.byAgent.length === 0) return "No model was called.";
  return gridText(spendingTable(spending));
}

export function estimateText(estimate: Estimate | null): string {
  if (!estimate) return "The calls of a graph of your own, or of a strategy without mostCalls, can't be estimated.";
  const row = (name: string, { calls, inputTokens, outputTokens, cost }: Amounts): string[] => [
    name,
    ...[calls, inputTokens, outputTokens].map(number),
    dollars(cost),
  ];
  return [
    table([
      ["", "Calls", "Tokens in", "Tokens out", "Cost"],
      row("At least", estimate.least),
      row("At most", estimate.most),
    ]),
    `Tokens are estimated, with replies of up to maxTokens (${ASSUMED_REPLY_TOKENS} where it is unset) and an empty cache.`,
    "A retry or an unreadable reply adds a call. To set a hard limit, use --max-calls or --max-cost.",
  ].join("\n");
}

export function batchImportText({ taken, failed, repeated, unknown, damaged, waiting }: BatchImport): string {
  const lines: [amount: number, text: string][] = [
    [failed, `${count(failed, "request")} failed. All but refused and overlong ones go into the next batch.`],
    [repeated, `Left ${count(repeated, "line")} for requests that were settled already.`],
    [unknown, `Left ${count(unknown, "line")} with an unknown custom_id.`],
    [damaged, `Left ${count(damaged, "damaged line")}.`],
    [waiting, `Still open: ${count(waiting, "request")}.`],
  ];
  return [
    `Took ${count(taken, "reply", "replies")}.`,
    ...lines.filter(([amount]) => amount > 0).map(([, text]) => text),
    "To go on, repeat the run's command with --resume --batch.",
  ].join("\n");
}
