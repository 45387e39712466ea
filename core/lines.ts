// Shared by the prompts and the report's page, so it imports nothing of Node's.

export function linesOf(code: string): string[] {
  return code.replace(/(?<![\r\n])[\r\n]+$/, "").split(/\r\n|\r|\n/);
}
