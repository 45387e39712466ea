// Shared by the terminal and the report's page, so it imports nothing of Node's.

/** Control characters but tab and line feed, and the marks that reorder text. */
const HIDDEN = /[^\P{Cc}\t\n]|[\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/gu;

/** Spells out the characters that would command a terminal, or make code or a name read as something else. */
export function visible(text: string): string {
  return text.replace(HIDDEN, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Made once and on first use: making a format is slow, and progress lines format numbers at every turn. */
let grouping: Intl.NumberFormat | undefined;

export function number(amount: number): string {
  grouping ??= new Intl.NumberFormat("en-US");
  return grouping.format(amount);
}

export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${number(amount)} ${amount === 1 ? noun : plural}`;
}

export function dollars(cost: number | null): string {
  return cost === null ? "unknown" : `$${cost.toFixed(cost > 0 && cost < 1 ? 4 : 2)}`;
}
