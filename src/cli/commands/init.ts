import type { Command } from "commander";
import { oneLine } from "../../io/terminal/text.js";
import type { Session } from "../session.js";

export function addInit(program: Command, session: Session): void {
  program
    .command("init")
    .description("write a commented config and personas to edit")
    .argument("[folder]", "where to write them", ".")
    .action(async (folder: string) => {
      const { writeStarterConfig } = await import("../../config/init.js");
      for (const path of await writeStarterConfig(folder)) session.print(`Wrote ${oneLine(path)}\n`);
    });
}
