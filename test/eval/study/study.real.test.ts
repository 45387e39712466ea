import { expect, onTestFinished, test } from "vitest";
import { type StudyOptions, study } from "../../../src/eval/study/study.js";
import { loadRun } from "../../../src/run/log/run.js";
import { dataPath } from "../../support/files.js";
import { startRecordedEndpoint } from "../../support/recorded.js";

test.each(["agents", "rounds"])(
  "study %s on 100 PairVul pairs sends no request twice",
  { timeout: 300_000 },
  async (name) => {
    const endpoint = await startRecordedEndpoint();
    onTestFinished(() => endpoint.close());
    const options = { ...(endpoint.config as StudyOptions), limit: 100, cache: false, notify: () => {} };
    const { variants, made, separately, complete } = await study(name, dataPath("pairvul", "test"), options);
    const sent: string[] = [];
    for (const { run } of variants) {
      for (const { steps } of (await loadRun(run as string)).reviews())
        for (const { kind, origin, place, key } of steps)
          if (kind === "model" && origin === "live") sent.push(`${place.agent} ${key}`);
    }
    console.log(name, { made: made.calls, separately: separately.calls, complete }, await endpoint.stats());
    expect([sent.length, new Set(sent).size]).toEqual([made.calls, made.calls]);
    expect(made.calls).toBeLessThan(separately.calls);
  },
);
