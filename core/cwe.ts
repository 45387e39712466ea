/** `CWE-787` from the ways people write it (`cwe-0787`, `CWE 787: Out-of-bounds Write`, `787`), or `undefined`. */
export function normalizeCwe(value: unknown): string | undefined {
  if (typeof value !== "string" && typeof value !== "number") return undefined;
  const text = String(value).trim();
  const match = /^0*([1-9]\d{0,4})$/.exec(text) ?? /\bCWE[\s_:\u2010-\u2015-]{0,3}0*([1-9]\d{0,4})(?!\d)/i.exec(text);
  return match ? `CWE-${match[1]}` : undefined;
}
