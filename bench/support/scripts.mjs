// A script is one function's model calls: `rounds` of parallel requests. The baselines follow those of a vulmoot run.
import { linesIn } from "../../dist/src/io/files/lines.js";

/** Calls `follow` on each script in a JSON Lines file, on `width` of them at once. */
export async function forEachScript(path, width, follow) {
  const open = new Set();
  for (const { text } of linesIn(path)) {
    if (open.size >= width) await Promise.race(open);
    const following = follow(JSON.parse(text)).then(() => open.delete(following));
    open.add(following);
  }
  await Promise.all(open);
}
