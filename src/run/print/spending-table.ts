import type { Cell, Table } from "../../io/tables/document.js";
import { dollars } from "../../io/terminal/text.js";
import type { Spending, SpendingReport } from "../log/spending.js";

export const SPENDING_COLUMNS = ["Calls", "Failed", "Reused", "Tokens in", "(cached)", "Tokens out", "Cost"] as const;

export function spendingCells(spending: Spending): Cell[] {
  const { calls, failedRequests, reused, inputTokens, cachedTokens, outputTokens, cost } = spending;
  const counts = [calls, failedRequests, reused, inputTokens, cachedTokens, outputTokens];
  return [...counts, { amount: cost, text: dollars(cost) }];
}

export function spendingTable(spending: SpendingReport, title = "Spending"): Table {
  return {
    title,
    labels: 2,
    columns: ["Agent", "Model", ...SPENDING_COLUMNS],
    rows: [
      ...spending.byAgent.map((row) => [row.agent, row.model, ...spendingCells(row)]),
      ["total", "", ...spendingCells(spending)],
    ],
  };
}
