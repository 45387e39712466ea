import { type ReplyLimits, USUAL_LIMITS } from "./reply-limits.js";

function endsInRepeat(pieces: readonly string[], length: number): boolean {
  const tail = pieces.length - length;
  for (let start = 0; start < tail; start++) {
    let same = 0;
    while (same < length && pieces[start + same] === pieces[tail + same]) same++;
    if (same === length) return true;
  }
  return false;
}

/**
 * Follows a JSON reply token by token, and says when to close the open string or array: because the model is
 * looping, because the string is long, or because the tokens left are needed to finish. A grammar alone counts
 * characters, not tokens.
 */
export class Steering {
  /** Why the reply was shortened. */
  readonly notes = new Set<string>();
  readonly #limits: ReplyLimits;
  #freeTokens: number;
  #inString = false;
  #escaped = false;
  #stringPieces: string[] = [];

  /** @param freeTokens How many tokens the model may write before it has to finish. */
  constructor(freeTokens: number, limits = USUAL_LIMITS) {
    this.#limits = limits;
    this.#freeTokens = freeTokens;
  }

  /** Takes the text of the next token. */
  push(piece: string): void {
    this.#freeTokens--;
    this.#stringPieces.push(piece);
    for (const character of piece) {
      if (this.#escaped) this.#escaped = false;
      else if (character === "\\") this.#escaped = true;
      else if (character === '"') {
        this.#inString = !this.#inString;
        this.#stringPieces = [];
      }
    }
  }

  /** The character to write next if the grammar allows it, or `undefined` to leave the model free. */
  closer(): '"' | "]" | undefined {
    if (this.#freeTokens <= 0) {
      this.notes.add("The reply was steered to an end, to fit maxTokens.");
      return this.#inString ? '"' : "]";
    }
    if (!this.#inString) return undefined;
    const pieces = this.#stringPieces;
    const { loopTokens, stringTokens } = this.#limits;
    if (endsInRepeat(pieces, loopTokens)) this.notes.add("A string was ended where the model began to repeat itself.");
    else if (pieces.length >= (pieces.at(-1)?.endsWith(".") ? 1 : 2) * stringTokens)
      this.notes.add("A string was ended early, because so small a model is held to short answers.");
    else return undefined;
    return '"';
  }
}
