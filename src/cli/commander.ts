import { createRequire } from "node:module";
import type * as commander from "commander";

/** Commander is CommonJS. An `import` would first start Node's lexer for that, a tenth of the time of `--help`. */
export const { Command, CommanderError, InvalidArgumentError, Option }: typeof commander = createRequire(
  import.meta.url,
)("commander");
