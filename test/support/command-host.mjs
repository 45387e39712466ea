// Runs one command after another for the tests, so that the library is loaded once, and not for each command.
import { main } from "../../dist/src/cli/program.js";

process.on("disconnect", () => process.exit());
process.on("message", async ({ args, cwd, env }) => {
  process.chdir(cwd);
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, env);
  const printed = { stdout: "", stderr: "" };
  for (const name of Object.keys(printed)) {
    process[name].write = (text, ...rest) => {
      printed[name] += text;
      rest.find((argument) => typeof argument === "function")?.();
      return true;
    };
  }
  const status = await main(args);
  for (const signal of ["SIGINT", "SIGTERM"]) process.removeAllListeners(signal);
  process.send({ status, ...printed });
});
