import { lex } from "./lexer.js";
import { LimitError, sourceLimits } from "./limits.js";
import { Tokens } from "./tokens.js";

const mostConfigurations = 32;

/** The tokens from one directive of a conditional to the next. */
interface Branch {
  readonly from: number;
  to: number;
  readonly condition: string;
  readonly negated: boolean;
  /** The conditionals within it whose branches can't be read one after another. */
  readonly splits: Split[];
  isRead: boolean;
}

/** A conditional whose branches are alternatives: each token sequence takes only one of them. */
interface Split {
  readonly from: number;
  readonly to: number;
  /** Branches that no build takes, as under `#if 0`, are left out. */
  readonly branches: readonly Branch[];
  readonly movesBraces: boolean;
}

/**
 * A file as token sequences without directives. Branches of `#if` that hold whole declarations or statements follow
 * one another in a sequence. Those that split a construct are alternatives: a sequence takes one, and further
 * sequences take the others.
 */
export class Configurations {
  readonly words: string[] = [];
  private readonly offsets: number[] = [];
  private readonly root: Branch = newBranch(0, "", "");

  constructor(text: string) {
    const open: Branch[][] = [];
    const close = (): void => {
      const branches = open.pop();
      if (branches) this.addConditional(branches, open.at(-1)?.at(-1) ?? this.root);
    };
    lex(text, (kind, start, end) => {
      if (kind === "code") {
        this.words.push(text.slice(start, end));
        this.offsets.push(start);
      }
      if (kind !== "directive") return;
      const [, name, condition = ""] = /^#\s*(if\w*|el\w+|endif)\b(.*)/.exec(text.slice(start, end)) ?? [];
      if (name === "endif") close();
      else if (name?.startsWith("el")) open.at(-1)?.push(newBranch(this.words.length, name, condition));
      else if (name && open.push([newBranch(this.words.length, name, condition)]) > sourceLimits.conditionalNesting) {
        throw new LimitError(`conditionals nest more than ${sourceLimits.conditionalNesting} deep`, start);
      }
    });
    while (open.length > 0) close();
    this.root.to = this.words.length;
  }

  *[Symbol.iterator](): Generator<Tokens> {
    if (this.root.splits.length === 0) {
      yield new Tokens(this.words, this.offsets);
      return;
    }
    for (let count = 0; count < mostConfigurations && hasUnread(this.root); count++) {
      const words: string[] = [];
      const offsets: number[] = [];
      walk(this.root, chooser(), (at) => {
        words.push(this.words[at] ?? "");
        offsets.push(this.offsets[at] ?? 0);
      });
      yield new Tokens(words, offsets);
    }
  }

  /** Offsets of the branches with a block of statements in them that no sequence took. */
  untaken(branch: Branch = this.root): { start: number; end: number }[] {
    if (branch.isRead || branch === this.root) {
      return branch.splits.flatMap((split) => split.branches.flatMap((inner) => this.untaken(inner)));
    }
    const words = this.words.slice(branch.from, branch.to);
    if (!words.includes("{") || !words.includes(";")) return [];
    return [{ start: this.offsets[branch.from] ?? 0, end: (this.offsets[branch.to - 1] ?? 0) + 1 }];
  }

  private addConditional(all: Branch[], parent: Branch): void {
    const from = all[0]?.from ?? 0;
    const to = this.words.length;
    for (const [index, branch] of all.entries()) branch.to = all[index + 1]?.from ?? to;
    const always = all.findIndex((branch) => branch.condition === "1" && !branch.negated);
    const branches = all
      .slice(0, always < 0 ? undefined : always + 1)
      .filter((branch) => branch.condition !== "0" || branch.negated);
    const movesBraces = branches.some((branch) => !this.isBalanced(branch));
    const isPart = ({ from, to }: Branch): boolean =>
      to > from && (/^[{:]$/.test(this.words[from] ?? "") || !/^[;}]$/.test(this.words[to - 1] ?? ""));
    if (movesBraces || branches.length < all.length || (branches.length > 1 && branches.some(isPart))) {
      parent.splits.push({ from, to, branches, movesBraces });
    } else for (const split of branches.flatMap((branch) => branch.splits)) parent.splits.push(split);
  }

  private isBalanced(branch: Branch): boolean {
    let depth = 0;
    let lowest = 0;
    walk(
      { ...branch },
      (split) => split.branches[0] && { ...split.branches[0] },
      (at) => {
        const word = this.words[at];
        if (word === "{" || word === "(") depth++;
        else if (word === "}" || word === ")") lowest = Math.min(lowest, --depth);
      },
    );
    return depth === 0 && lowest === 0;
  }
}

function newBranch(from: number, directive: string, expression: string): Branch {
  const bare = expression.replace(/\/[/*].*|\bdefined\b|[\s()]/g, "");
  const negated = /^!\w+$/.test(bare);
  const condition = negated ? bare.slice(1) : bare;
  return { from, to: from, condition, negated: negated || directive.endsWith("ndef"), splits: [], isRead: false };
}

function walk(branch: Branch, choose: (split: Split) => Branch | undefined, visit: (index: number) => void): void {
  branch.isRead = true;
  let at = branch.from;
  for (const split of branch.splits) {
    while (at < split.from) visit(at++);
    const chosen = choose(split);
    if (chosen) walk(chosen, choose, visit);
    at = split.to;
  }
  while (at < branch.to) visit(at++);
}

function hasUnread(branch: Branch): boolean {
  return !branch.isRead || branch.splits.some((split) => split.branches.some(hasUnread));
}

/** Prefers branches not yet read. For branches with unbalanced braces, each condition keeps one value in the file. */
function chooser(): (split: Split) => Branch | undefined {
  const values = new Map<string, boolean>();
  const holds = (branch: Branch): boolean | undefined => {
    const value = values.get(branch.condition);
    return value === undefined ? undefined : value !== branch.negated;
  };
  return ({ branches, movesBraces }) => {
    if (!movesBraces) return branches.find(hasUnread) ?? branches[0];
    const certain = branches.findIndex((branch) => holds(branch) === true);
    const possible = branches.slice(0, certain < 0 ? undefined : certain + 1).filter((b) => holds(b) !== false);
    const chosen = possible.find(hasUnread) ?? possible[0];
    for (const branch of possible) {
      if (branch.condition) values.set(branch.condition, (branch === chosen) !== branch.negated);
      if (branch === chosen) break;
    }
    return chosen;
  };
}
