import { type Ambiguity, lex } from "./lexer.js";
import { LimitError, sourceLimits } from "./limits.js";
import { Tokens } from "./tokens.js";

const mostConfigurations = 32;

/** A directive that some build may read. `words` follow its `#`. */
export interface Directive {
  readonly start: number;
  readonly end: number;
  readonly words: readonly string[];
  /** Of a conditional's directive: where its `#endif` is. */
  closedAt?: number;
}

/** The tokens from one directive of a conditional to the next. */
interface Branch {
  readonly from: number;
  to: number;
  readonly condition: string;
  readonly negated: boolean;
  readonly directive: Directive | undefined;
  /** No build takes it: it is under `#if 0`, after `#if 1`, or within such a branch. */
  readonly isDead: boolean;
  /** This branch or one before it is certain to be taken. */
  readonly isSettled: boolean;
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
  readonly directives: Directive[] = [];
  readonly ambiguities: Ambiguity[] = [];
  private readonly offsets: number[] = [];
  private readonly ends: number[] = [];
  private readonly root: Branch = newBranch(0);

  constructor(text: string) {
    const open: Branch[][] = [];
    const current = (depth = -1): Branch => open.at(depth)?.at(-1) ?? this.root;
    const close = (end: number): void => {
      const branches = open.pop() ?? [];
      for (const { directive } of branches) if (directive) directive.closedAt = end;
      if (branches.length > 0) this.addConditional(branches, current());
    };
    const addDirective = (directive: Directive): void => {
      const [name = ""] = directive.words;
      const from = this.words.length;
      const isElse = /^el(?:se|if(?:n?def)?)$/.test(name);
      if (!current(isElse || name === "endif" ? -2 : -1).isDead) this.directives.push(directive);
      if (name === "endif") {
        directive.closedAt = directive.start;
        close(directive.start);
      } else if (isElse) open.at(-1)?.push(newBranch(from, directive, current(-2), current()));
      else if (/^if(?:n?def)?$/.test(name)) open.push([newBranch(from, directive, current())]);
      if (open.length > sourceLimits.conditionalNesting)
        throw new LimitError(`conditionals nest more than ${sourceLimits.conditionalNesting} deep`, directive.start);
    };
    const add: Parameters<typeof lex>[1] = (kind, start, end, word, words) => {
      if (kind === "directive") addDirective({ start, end, words });
      if (kind !== "code") return;
      this.words.push(word);
      this.offsets.push(start);
      this.ends.push(end);
    };
    lex(text, add, (ambiguity) => this.ambiguities.push(ambiguity));
    while (open.length > 0) close(text.length);
    this.root.to = this.words.length;
  }

  *[Symbol.iterator](): Generator<Tokens> {
    if (this.root.splits.length === 0) {
      yield new Tokens(this.words, this.offsets, this.ends);
      return;
    }
    for (let count = 0; count < mostConfigurations && hasUnread(this.root); count++) {
      const words: string[] = [];
      const offsets: number[] = [];
      const ends: number[] = [];
      walk(this.root, chooser(), (at) => {
        words.push(this.words[at] ?? "");
        offsets.push(this.offsets[at] ?? 0);
        ends.push(this.ends[at] ?? 0);
      });
      yield new Tokens(words, offsets, ends);
    }
  }

  /** Offsets of the branches that no sequence took, less those of mere names and values. */
  untaken(branch: Branch = this.root): { start: number; end: number }[] {
    if (branch.isRead || branch === this.root) {
      return branch.splits.flatMap((split) => split.branches.flatMap((inner) => this.untaken(inner)));
    }
    const words = this.words.slice(branch.from, branch.to);
    if (!words.some((word) => /^[({]$/.test(word))) return [];
    return [{ start: this.offsets[branch.from] ?? 0, end: this.ends[branch.to - 1] ?? 0 }];
  }

  private addConditional(all: Branch[], parent: Branch): void {
    const from = all[0]?.from ?? 0;
    const to = this.words.length;
    for (const [index, branch] of all.entries()) branch.to = all[index + 1]?.from ?? to;
    const branches = all.filter((branch) => !branch.isDead);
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

function newBranch(from: number, directive?: Directive, parent?: Branch, before?: Branch): Branch {
  const [name = "", ...expression] = directive?.words ?? [];
  const bare = expression.filter((word) => word !== "defined" && word !== "(" && word !== ")").join("");
  const isNot = /^!\w+$/.test(bare);
  const condition = isNot ? bare.slice(1) : bare;
  const constant = name.endsWith("if") ? bare : "";
  const isDead = Boolean(parent?.isDead || before?.isSettled) || constant === "0";
  const isSettled = Boolean(before?.isSettled) || constant === "1";
  const negated = isNot || name.endsWith("ndef");
  return { from, to: from, condition, negated, directive, isDead, isSettled, splits: [], isRead: false };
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
