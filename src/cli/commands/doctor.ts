import type { Command } from "commander";
import { jsonText } from "../../io/terminal/text.js";
import { addConfigFlags, type ConfigFlags, configOptions, type Format, formatFlag } from "../flags.js";
import type { Session } from "../session.js";

export function addDoctor(program: Command, session: Session): void {
  const command = program
    .command("doctor")
    .description("try each configured model, embedder and knowledge base, and say what to mend")
    .addOption(formatFlag("text", "json"));
  addConfigFlags(command).action(async ({ format, ...flags }: ConfigFlags & { readonly format: Format }) => {
    const [{ examine }, { doctorText }] = await Promise.all([
      import("../../config/doctor/doctor.js"),
      import("../../config/doctor/doctor-text.js"),
    ]);
    const report = await examine(configOptions(flags, session), session.status.notify);
    session.print(format === "json" ? jsonText(report) : `${doctorText(report, session.paint)}\n`);
    session.exitStatus = report.ok ? 0 : 2;
  });
}
