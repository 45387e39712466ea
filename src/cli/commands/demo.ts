import type { Command } from "commander";
import { oneLine, paragraph } from "../../io/terminal/text.js";
import type { Session } from "../session.js";

const ABOUT = `This is a recorded scan of examples/message.c, run again from its log: no model is called. It is \
model-answered: a strong model gave each reply from the request alone, and none was edited. It was picked from 20 \
tries because agents change their minds in it, which is rare. Each agent saw one function at a time, and only the \
abductive one had tools to read others.`;

export function addDemo(program: Command, session: Session): void {
  program
    .command("demo")
    .description("watch a recorded debate, with no key, model or network")
    .option("--out <dir>", "the folder for its run and report (default: a new one in the data folder)")
    .action(async ({ out }: { readonly out?: string }) => {
      const [{ demo }, { showDebates }, { shellLine }] = await Promise.all([
        import("../../report/demo/demo.js"),
        import("../print-replay.js"),
        import("../print-batch.js"),
      ]);
      const { run, page } = await demo(out, session.status.notify);
      session.print(`${paragraph(ABOUT, 0)}\n\n`);
      await showDebates(run, undefined, session);
      const next = [
        ["Read this recorded debate in a browser", page],
        [
          "See what the openings alone would have decided",
          shellLine(["replay", run.folder, "--set", "debate.maxRounds=0"]),
        ],
        ["Review a file of your own", shellLine(["scan", "FILE.c", "--model", "ollama:phi4:14b"])],
      ] as const;
      session.print(session.paint("bold", "What to try next\n"));
      for (const [what, how] of next) session.print(`  ${what}:\n    ${oneLine(how)}\n`);
    });
}
