import type { Command } from "commander";
import { count, jsonText, oneLine } from "../../io/terminal/text.js";
import type { FolderSize } from "../../run/seam/cache.js";
import { type Format, formatFlag } from "../flags.js";
import type { Session } from "../session.js";

export function addCache(program: Command, session: Session): void {
  const cache = program.command("cache").description("show the size of the cache of replies and indexes, or clear it");
  const add = (name: "size" | "clear", description: string): Command =>
    cache
      .command(name, { isDefault: name === "size" })
      .description(description)
      .addOption(formatFlag("text", "json"))
      .action(async ({ format }: { readonly format: Format }) => {
        const { cacheSize, clearCache } = await import("../../run/seam/cache.js");
        const size = await cacheSize();
        if (name === "clear") await clearCache();
        const line = (things: string, { bytes, folder }: FolderSize): string => {
          const amount = `${things} (${(bytes / 1e6).toFixed(2)} MB)`;
          return `${oneLine(name === "clear" ? `Removed ${amount} from ${folder}` : `${amount} in ${folder}`)}\n`;
        };
        const indexes = count(size.indexes.entries, "index", "indexes");
        const text = line(count(size.entries, "answer"), size) + line(indexes, size.indexes);
        session.print(format === "json" ? jsonText(size) : text);
      });
  add("size", "show the cache's folders and their sizes (the default)");
  add("clear", "remove every cached answer and index; runs, knowledge and weights stay");
}
