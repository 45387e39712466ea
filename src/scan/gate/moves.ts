import { join } from "node:path";
import { openRepository } from "../../inputs/repository/repository.js";
import { relativePath } from "../../inputs/repository/root.js";
import type { ChangeNote } from "../change/notes.js";
import type { Scope } from "../scope.js";
import type { Baseline, Move } from "./baseline.js";
import { fingerprintOf } from "./fingerprint.js";

/** The entries of a baseline whose functions are unchanged, in files that a change renamed. */
export async function movedEntries({ root, renamed = [] }: Scope, baseline: Baseline): Promise<Move[]> {
  const paths = new Set(Array.from(baseline.values(), ({ path }) => path));
  const repository = openRepository(root);
  const moves: Move[] = [];
  for (const { path, was } of renamed.filter(({ was }) => paths.has(was))) {
    const file = await repository.read(join(root.folder, path));
    for (const one of "refused" in file ? [] : file.functions) {
      const from = baseline.get(fingerprintOf(was, one));
      if (from) moves.push({ from, to: { ...from, path, fingerprint: fingerprintOf(path, one) } });
    }
  }
  return moves;
}

export function moveNote({ root }: Scope, { from, to }: Move): ChangeNote {
  const message = `the baseline accepts ${to.function} under its old path, ${from.path}, so a full scan will fail until --diff with --write-baseline has moved the entry`;
  return { path: relativePath(process.cwd(), join(root.folder, to.path)), message, lines: [], removedLines: [] };
}
