import type { Notice } from "../../../core/notices.js";
import { type DatasetFile, readDatasets } from "../../../src/inputs/datasets/read.js";
import type { Sample } from "../../../src/inputs/datasets/sample.js";

export interface Reading {
  readonly samples: Sample[];
  readonly notices: Notice[];
  readonly files: DatasetFile[];
  readonly leftOut: string[];
}

export async function readAll(...paths: string[]): Promise<Reading> {
  const reading: Reading = { samples: [], notices: [], files: [], leftOut: [] };
  const samples = readDatasets(paths, {
    notify: (notice) => reading.notices.push(notice),
    onFile: (file) => reading.files.push(file),
    onLeftOut: (_, reason) => reading.leftOut.push(reason),
  });
  for await (const sample of samples) reading.samples.push(sample);
  return reading;
}
