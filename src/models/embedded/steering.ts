/** A run of this many tokens that comes twice in one string is taken for a loop. */
const LOOP_TOKENS = 32;

function endsInRepeat(pieces: readonly string[]): boolean {
  const tail = pieces.length - LOOP_TOKENS;
  for (let start = 0; start < tail; start++) {
    let same = 0;
    while (same < LOOP_TOKENS && pieces[start + same] === pieces[tail + same]) same++;
    if (same === LOOP_TOKENS) return true;
  }
  return false;
}

/**
 * Follows a JSON reply token by token, and says when to close the open string or array: because the model is
 * looping, or because the tokens left are needed to finish. A grammar alone counts characters, not tokens.
 */
export class Steering {
  /** Why the reply was shortened. */
  readonly notes = new Set<string>();
  #freeTokens: number;
  #inString = false;
  #escaped = false;
  #stringPieces: string[] = [];

  /** @param freeTokens How many tokens the model may write before it has to finish. */
  constructor(freeTokens: number) {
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
    if (!this.#inString || !endsInRepeat(this.#stringPieces)) return undefined;
    this.notes.add("A string was ended where the model began to repeat itself.");
    return '"';
  }
}
