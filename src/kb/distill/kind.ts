import type { RunKind } from "../../run/kind.js";
import { distillTask } from "./task.js";

export const distillKind: RunKind = { command: "distill", task: distillTask };
