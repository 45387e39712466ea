import { join } from "node:path";
import { expect, it } from "vitest";
import { readPredictions } from "../../../src/eval/score/predictions-file.js";
import { folderWith } from "../../support/files.js";

function read(text: string): ReturnType<typeof readPredictions> {
  return readPredictions(join(folderWith({ "p.txt": text }), "p.txt"));
}

it.each([
  '{"pair":7,"label":1,"prediction":true,"cwe":["CWE-20"]}\n{"pair":"7","label":0,"prediction":null}',
  "\ufeffMy results\r\n\r\nPair;LABEL;Prediction;CWE\r\n7;1,0;Vulnerable;20\r\n;;;\r\n 7 ;FALSE;;\r\n",
  "prediction\tpair\tlabel\trepeat\tcwe\n1\t7\t1\t0\tcwe-020\nUnknown\t7\t0\t\t",
  "pair,label,prediction,cwe\n7,1,1.0,20.0\n7,0,,",
])("reads %j", async (text) => {
  expect(await read(text)).toEqual([
    { pair: "7", repeat: 0, label: true, verdict: "vulnerable", cwe: "CWE-20" },
    { pair: "7", repeat: 0, label: false, verdict: "unknown" },
  ]);
});

it.each([
  ["", /holds no predictions/],
  ["pair,label,guess\na,1,1", /line 2: it has no "prediction"/],
  ["pair,label,prediction\na,1,0.73", /line 2: prediction is "0.73"/],
  ["pair,label,prediction\na,1,-1", /line 2: prediction is "-1"/],
  ["pair,label,prediction\na,,1", /line 2: label is empty/],
  ["pair,label,prediction\n,1,1", /line 2: pair is empty/],
  ["pair,label,prediction,repeat\na,1,1,x", /line 2: repeat is "x"/],
  ["pair,label,prediction\na,1,1\na,1,0", /line 3: pair "a" already has label 1 at line 2/],
  ['{"pair":123456789012345678901,"label":1,"prediction":1}', /line 1: pair is .* up to 15 digits/],
])("names the fault in %j", async (text, message) => {
  await expect(read(text)).rejects.toThrow(message);
});
