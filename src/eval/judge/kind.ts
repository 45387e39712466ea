import type { RunKind } from "../../run/kind.js";
import { judgeTask } from "./task.js";

export const judgeRunKind: RunKind = { command: "judge", task: judgeTask };
