import { z } from "zod";
import { InputError } from "../../../../core/errors.js";
import type { Notify } from "../../../../core/notices.js";
import { firstLine } from "../runtime.js";
import { bertLayout } from "./bert.js";
import { type Checkpoint, readJson } from "./checkpoint.js";
import { writeGguf } from "./gguf.js";
import { llamaLayout } from "./llama.js";
import { readSafetensors, type Tensor } from "./safetensors.js";

const LAYOUTS = new Map([
  ["llama", llamaLayout],
  ["bert", bertLayout],
]);

const indexSchema = z.object({ weight_map: z.record(z.string(), z.string().regex(/^\w[\w.-]*$/)) }).optional();

async function fetchAllTensors(checkpoint: Checkpoint): Promise<Map<string, Tensor>> {
  const index = await readJson(checkpoint, "model.safetensors.index.json", indexSchema);
  const tensors = new Map<string, Tensor>();
  for (const file of new Set(index ? Object.values(index.weight_map) : ["model.safetensors"])) {
    for (const [name, tensor] of await readSafetensors(await checkpoint.fetchTensors(file))) tensors.set(name, tensor);
  }
  return tensors;
}

/** Writes a checkpoint as GGUF. An unsupported model is refused before its weights are fetched. */
export async function convertToGguf(checkpoint: Checkpoint, target: string, notify: Notify): Promise<void> {
  const { name } = checkpoint;
  try {
    const { model_type } = await readJson(checkpoint, "config.json", z.object({ model_type: z.string() }));
    const layout = await LAYOUTS.get(model_type)?.(checkpoint);
    if (!layout) throw new Error(`its architecture is ${model_type}, not ${[...LAYOUTS.keys()].join(" or ")}`);
    const found = await fetchAllTensors(checkpoint);
    const tensors = layout.tensors((key) => {
      const tensor = found.get(key) ?? found.get(`${model_type}.${key}`);
      if (!tensor) throw new Error(`it has no tensor ${key}`);
      return tensor;
    });
    await writeGguf(target, { ...layout.metadata, "general.name": name }, tensors, (done) =>
      notify({ kind: "progress", message: `Converting ${name}`, done, total: tensors.length }),
    );
  } catch (cause) {
    if (cause instanceof InputError) throw cause;
    throw new InputError(
      `Can't convert ${name}: ${firstLine(cause)}. Name a GGUF build instead, as hf:user/repo:QUANT.`,
      {
        cause,
      },
    );
  }
}
