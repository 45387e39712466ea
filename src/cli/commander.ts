import { createRequire } from "node:module";
import type * as commander from "commander";

/** Commander is CommonJS. `require` loads it without the lexer that `import` starts, which saves a tenth of `--help`. */
export const { Command, CommanderError, InvalidArgumentError, Option }: typeof commander = createRequire(
  import.meta.url,
)("commander");
