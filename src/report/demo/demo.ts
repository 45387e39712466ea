import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Notify } from "../../../core/notices.js";
import { writePrivateFile } from "../../../core/write-file.js";
import { claimFolder } from "../../run/log/folder.js";
import { EVENTS_FILE, MANIFEST_FILE } from "../../run/log/format.js";
import type { Run } from "../../run/log/run.js";
import { replay } from "../../run-kinds.js";
import { report } from "../report.js";

/** Copies the run that the package ships into a folder of the user's, replays it there, and writes its page. */
export async function demo(out: string | undefined, notify: Notify): Promise<{ run: Run; page: string }> {
  const { folder, release } = claimFolder(out, undefined);
  try {
    for (const name of [EVENTS_FILE, MANIFEST_FILE])
      await writePrivateFile(join(folder, name), await readFile(new URL(`run/${name}`, import.meta.url), "utf8"));
  } finally {
    release();
  }
  const run = await replay(folder, { notify });
  return { run, page: (await report(folder, { notify })).file };
}
