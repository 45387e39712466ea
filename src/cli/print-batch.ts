import type { Command } from "commander";
import { count } from "../io/terminal/text.js";
import { scrub, secretsIn } from "../models/secrets.js";
import type { Batch } from "../run/batch/write.js";

export function shellLine(words: readonly string[]): string {
  const quoted = words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`));
  return `vulmoot ${quoted.join(" ")}`;
}

/** The command as it was given, with what it lacks to resume the run in `folder`. Credentials in it are masked. */
function resumeLine(command: Command, args: readonly string[], folder: string): string {
  const { out, resume } = command.opts();
  const resumable = command.options.some(({ long }) => long === "--resume");
  const added = resumable ? [...(out ? [] : ["--out", folder]), ...(resume ? [] : ["--resume"])] : [];
  const secrets = secretsIn(
    args.map((arg) => {
      const [, name = "", value = arg] = /^(?:--set=)?([\w.-]+)=(.*)$/s.exec(arg) ?? [];
      return { [name]: value };
    }),
  );
  const words = args.map((arg) => scrub(arg, secrets));
  return shellLine(words.toSpliced(words.includes("--") ? words.indexOf("--") : words.length, 0, ...added));
}

/** What a command's batches wait for, and the commands to run next. The first batch is that of the command's own run. */
export function waitingLines(batches: readonly Batch[], command: Command, args: readonly string[]): string[] {
  const resume = resumeLine(command, args, batches[0]?.folder ?? "");
  const replies = batches.flatMap(({ files }) => files).reduce((sum, { requests }) => sum + requests, 0);
  if (replies === 0) return ["No request fits within --max-calls and --max-cost. Raise the limit in:", resume];
  const imports = batches
    .filter(({ files }) => files.length > 0)
    .map(({ folder, files }) => {
      const outputs = files.map(({ path }) => path.replace(/requests(?=[-\d]*\.jsonl$)/, "output"));
      return shellLine(["batch", "import", folder, ...outputs]);
    });
  return [
    `Waiting for ${count(replies, "reply", "replies")}. Submit each file of requests, save its output as named below, then run:`,
    ...imports,
    resume,
  ];
}
