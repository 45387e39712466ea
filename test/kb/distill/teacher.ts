import type { ServiceRequest } from "../../support/service.js";

export const textOf = ({ body }: Pick<ServiceRequest, "body">): string =>
  body.messages.map(({ content }) => content).join("\n");

/** Each reply names its function, and the last step can only learn that name through the two before it. */
export function teacher(request: Pick<ServiceRequest, "body">): string {
  const text = textOf(request);
  const flaw = (mark: string): string =>
    JSON.stringify({ trigger: `t ${mark}`, abstract: `a ${mark}`, detail: `d ${mark}`, fix: `f ${mark}` });
  if (text.includes("Rewrite it")) return flaw(`general ${/concrete (get\d+)/.exec(text)?.[1]}`);
  if (text.includes("into a lesson")) return flaw(`concrete ${/because (get\d+)/.exec(text)?.[1]}`);
  const name = /get\d+/.exec(text)?.[0];
  if (text.includes("Why was this patch")) return `because ${name}`;
  return JSON.stringify(text.includes('"purpose"') ? { purpose: `p ${name}` } : { behaviour: `b ${name}` });
}

export function lessonOf(n: number): unknown {
  const [trigger, abstract, detail, fix] = [..."tadf"].map((key) => `${key} general get${n}`);
  return { purpose: `p get${n}`, behaviour: `b get${n}`, cause: { trigger, abstract, detail }, fix };
}
