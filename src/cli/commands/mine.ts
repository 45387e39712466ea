import type { Command } from "commander";
import type { MineOptions } from "../../eval/mine/mine.js";
import { visible } from "../../io/wording.js";
import { repeatable } from "../flags.js";
import type { Session } from "../session.js";

export function addMine(program: Command, session: Session): void {
  program
    .command("mine")
    .description("write the security fixes in git histories as pairs, in JSON Lines")
    .argument("<repo...>", "folders of git repositories, bare or not")
    .option("--since <date>", "only commits of this day or later, such as 2026-01-31")
    .option("--revision <commit>", "read the history up to this commit, tag or branch (default: HEAD)")
    .option("--exclude <glob>", "files that are not the product's code; may be repeated", repeatable)
    .action(async (repositories: string[], flags: MineOptions) => {
      const { mine } = await import("../../eval/mine/mine.js");
      for await (const pair of mine(repositories, { ...flags, notify: session.status.notify })) {
        session.print(`${visible(JSON.stringify(pair))}\n`);
      }
    });
}
