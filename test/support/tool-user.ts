import type { ServiceAnswer, ServiceRequest } from "./service.js";

/** A reply that calls tools, each given as its name and the name of a function, in the form that the request offers. */
export function callTools({ body }: Pick<ServiceRequest, "body">, ...calls: [string, string][]): ServiceAnswer {
  if (!body.tools) return calls.map(([tool, name]) => JSON.stringify({ tool, arguments: { name } })).join("\n");
  const tool_calls = calls.map(([tool, name], index) => ({
    id: `call_${body.messages.length}_${index}`,
    type: "function",
    function: { name: tool, arguments: JSON.stringify({ name }) },
  }));
  return { body: { choices: [{ message: { content: null, tool_calls }, finish_reason: "tool_calls" }] } };
}
