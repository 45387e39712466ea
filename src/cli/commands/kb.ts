import type { Command } from "commander";
import { InputError } from "../../../core/errors.js";
import { jsonText, oneLine, plain } from "../../io/terminal/text.js";
import type { FetchOptions } from "../../kb/fetch.js";
import type { ImportOptions } from "../../kb/import.js";
import { addConfigFlags, type ConfigFlags, configOptions, type Format, formatFlag, wholeNumber } from "../flags.js";
import type { Session } from "../session.js";
import { addDistill } from "./kb-distill.js";

interface Formatted {
  readonly format: Format;
}

interface SearchFlags extends ConfigFlags, Formatted {
  readonly queries?: string;
  readonly function?: string;
  readonly top?: number;
}

const REPLACE = "discard what is stored under the name, instead of adding to it";

function addSearch(kb: Command, session: Session): void {
  const command = kb
    .command("search")
    .description("show what an agent would be given; needs no chat model")
    .argument("<name>", "a base of rules or pairs")
    .argument("[path...]", "C or C++ files, or - for standard input")
    .option("--queries <file>", "JSON Lines with a code field, in place of paths")
    .option("--function <name>", "search only for the functions of this name")
    .option("--top <k>", "entries for each query (default: as many as the agent gets)", wholeNumber(1))
    .addOption(formatFlag("text", "json"));
  addConfigFlags(command).action(async (name: string, paths: string[], all: SearchFlags) => {
    const { format, queries: file, function: only, ...flags } = all;
    if ((file === undefined) === (paths.length === 0)) throw new InputError("Give either source files or --queries.");
    const { functionQueries, lookUp, queriesIn } = await import("../../kb/look-up.js");
    const { sourceBytesIn } = await import("../../inputs/repository/files.js");
    const stdin = paths.includes("-") ? await sourceBytesIn(process.stdin) : undefined;
    const { notify } = session.status;
    const queries = file === undefined ? functionQueries(paths, { function: only, stdin }, notify) : queriesIn(file);
    const found = await lookUp(name, queries, configOptions(flags, session));
    const results = found.map(({ references }) => ({ ids: references.map(({ id }) => id) }));
    const blocks = found.flatMap(({ place, references }) => [
      session.paint("bold", oneLine(place)),
      ...references.map(({ text }) => plain(text)),
    ]);
    session.print(format === "json" ? jsonText({ results }) : `${blocks.join("\n\n")}\n`);
  });
}

export function addKb(program: Command, session: Session): void {
  const kb = program.command("kb").description("list, import, fetch, distill and search knowledge bases");
  const { notify } = session.status;
  const texts = (): Promise<typeof import("../../kb/text.js")> => import("../../kb/text.js");
  kb.command("list")
    .description("show the built-in and imported bases")
    .addOption(formatFlag("text", "json"))
    .action(async ({ format }: Formatted) => {
      const bases = await (await import("../../kb/list.js")).listKnowledge(notify);
      session.print(format === "json" ? jsonText({ bases }) : (await texts()).listText(bases));
    });
  kb.command("import")
    .description("import CERT pages, the CWE catalogue, pairs, Vul-RAG's knowledge, or your own entries")
    .argument("<path...>", "files or folders, all of one kind")
    .option("--name <name>", "the base to make or add to (default: the first path's name)")
    .option("--replace", REPLACE)
    .option("--source <text>", "the source of entries that state none (default: the file's name)")
    .option("--licence <text>", "the licence of entries that state none")
    .addOption(formatFlag("text", "json"))
    .action(async (paths: string[], { format, ...flags }: ImportOptions & Formatted) => {
      const result = await (await import("../../kb/import.js")).importKnowledge(paths, { ...flags, notify });
      session.print(format === "json" ? jsonText(result) : (await texts()).importText(result));
    });
  kb.command("fetch")
    .description("get published knowledge from its makers' repository, and import it; needs git")
    .argument("<source>", "cert, cwe, pairvul or sven")
    .option("--mirror <url>", "an address or folder that stands in for https://github.com")
    .option("--commit <id>", "a whole commit id, in place of the pinned one")
    .option("--replace", REPLACE)
    .addOption(formatFlag("text", "json"))
    .action(async (source: string, { format, ...flags }: FetchOptions & Formatted) => {
      const result = await (await import("../../kb/fetch.js")).fetchKnowledge(source, { ...flags, notify });
      session.print(format === "json" ? jsonText(result) : (await texts()).fetchText(result));
    });
  addDistill(kb, session);
  addSearch(kb, session);
  kb.command("remove")
    .description("delete an imported base")
    .argument("<name>")
    .action(async (name: string) => {
      await (await import("../../inputs/knowledge/store.js")).removeBase(name);
      session.print(`Removed ${name}.\n`);
    });
}
