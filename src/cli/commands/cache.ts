import type { Command } from "commander";
import { count, jsonText, oneLine } from "../../terminal/text.js";
import { type Format, formatFlag } from "../flags.js";
import type { Session } from "../session.js";

export function addCache(program: Command, session: Session): void {
  const cache = program.command("cache").description("show the size of the cache of replies, or clear it");
  const add = (name: "size" | "clear", description: string): Command =>
    cache
      .command(name, { isDefault: name === "size" })
      .description(description)
      .addOption(formatFlag("text", "json"))
      .action(async ({ format }: { readonly format: Format }) => {
        const { cacheSize, clearCache } = await import("../../engine/cache.js");
        const size = await cacheSize();
        if (name === "clear") await clearCache();
        const amount = `${count(size.entries, "answer")} (${(size.bytes / 1e6).toFixed(2)} MB)`;
        const text = name === "clear" ? `Removed ${amount} from ${size.folder}` : `${amount} in ${size.folder}`;
        session.print(format === "json" ? jsonText(size) : `${oneLine(text)}\n`);
      });
  add("size", "show the cache's folder and size (the default)");
  add("clear", "remove every cached answer; runs, weights and indexes stay");
}
