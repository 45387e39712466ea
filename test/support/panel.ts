import { onTestFinished } from "vitest";
import type { Verdict } from "../../core/decision.js";
import type { ConfigOptions } from "../../src/index.js";
import { type Service, type ServiceAnswer, type ServiceRequest, startService } from "./service.js";

export const CODE = "void copy(char *to, char *from) {\n  strcpy(to, from);\n}";
export const AGENTS = ["deductive", "inductive", "abductive"];

/** A reply whose explanation, such as `[deductive@1]`, shows in any prompt that holds it. */
export function opinion(verdict: Verdict, agent: string, round: number): string {
  return JSON.stringify({ explanation: `[${agent}@${round}]`, verdict });
}

/** The marks of the opinions in a request, in order. */
export function marksIn({ body }: ServiceRequest): string[] {
  return body.messages.flatMap(({ content }) => content.match(/(?<=\[)\w+@\d+(?=\])/g) ?? []);
}

/** The replies that a request already holds: its round, unless it asks to restate. */
export function roundOf({ body }: ServiceRequest): number {
  return body.messages.filter(({ role }) => role === "assistant").length;
}

/** A service that lasts for one test, and options that give each agent a model on it named after the agent. */
export async function startPanel(
  answer: (agent: string, round: number) => ServiceAnswer | Promise<ServiceAnswer>,
  names: readonly string[] = AGENTS,
): Promise<{ service: Service; options: ConfigOptions }> {
  const service = await startService((request) => answer(request.body.model, roundOf(request)));
  onTestFinished(() => service.close());
  const entry = { provider: "openai-compatible", baseUrl: service.url, retryDelayMs: 1 } as const;
  const persona = (name: string): object => (AGENTS.includes(name) ? {} : { persona: "abductive" });
  return {
    service,
    options: {
      models: Object.fromEntries(names.map((name) => [name, { ...entry, name }])),
      agents: Object.fromEntries(names.map((name) => [name, { model: name, ...persona(name) }])),
      notify: () => {},
    },
  };
}
