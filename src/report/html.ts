import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { linesIn } from "../io/files/lines.js";
import type { Packed } from "./data.js";

/** Cuts at the start and end of JSON strings and of their lines, which gives the most repeated pieces. */
const CUTS = /(?<=\\n|":")|(?="[,}])/;

/**
 * A JSON text as gzipped base64, in which nothing can be markup. A debate's prompts repeat its code and replies at
 * distances beyond gzip's 32 kB window, so each line is first stored only once.
 */
export function pack(json: string): string {
  const places = new Map<string, number>();
  let last = -1;
  const steps = json.split(CUTS).map((piece) => {
    const place = places.get(piece) ?? places.size;
    places.set(piece, place);
    const step = place - last;
    last = place;
    return step;
  });
  const packed: Packed = { pieces: [...places.keys()], steps };
  return gzipSync(JSON.stringify(packed)).toString("base64");
}

/** Keep these in the first lines of a page: they show that it may be replaced. */
const DOCTYPE = "<!doctype html>";
const TITLE = "<title>vulmoot report</title>";
const HEAD_LINES = 10;

/** Whether a file is a page that `pageOf` made. */
export function isPage(file: string): boolean {
  const head: string[] = [];
  for (const { text } of linesIn(file)) if (head.push(text.trim()) === HEAD_LINES) break;
  return head[0] === DOCTYPE && head.includes(TITLE) && head.some((line) => line.includes("script-src 'sha256-"));
}

/** A part of the bundled page. It is found from the package's root, since it exists only in dist/. */
export function builtFile(name: string): URL {
  const root = pathToFileURL(createRequire(import.meta.url).resolve("vulmoot/package.json"));
  return new URL(`dist/src/report/page/${name}`, root);
}

function built(name: string): string {
  return readFileSync(builtFile(name), "utf8");
}

/** The element that holds a JSON text for the page. */
export function dataElement(id: string, json: string): string {
  return `<script type="application/octet-stream" id="${id}">${pack(json)}</script>\n`;
}

/** The whole page, piece by piece. A run's text enters only through `dataElement`, as base64. */
export function* pageOf(dataElements: Iterable<string>): Generator<string> {
  const script = built("page.js");
  const hash = createHash("sha256").update(script).digest("base64");
  // The charts bring style elements of their own. With no source allowed, a style can load nothing.
  const policy = `default-src 'none'; script-src 'sha256-${hash}'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'`;
  yield `${DOCTYPE}
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
${TITLE}
<style>${built("page.css")}</style>
</head>
<body>
<div id="page"><p class="empty">Opening the report. It needs JavaScript, and a browser from mid-2024 or later.</p></div>
`;
  yield* dataElements;
  const licences = built("LICENSES.txt").replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  yield `<template id="licences">${licences}</template>\n<script>${script}</script>\n</body>\n</html>\n`;
}
