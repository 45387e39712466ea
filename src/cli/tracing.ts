/** Any of these makes LangChain upload every prompt, or print it among the command's output. */
const SWITCHES = [
  "LANGSMITH_TRACING",
  "LANGSMITH_TRACING_V2",
  "LANGCHAIN_TRACING",
  "LANGCHAIN_TRACING_V2",
  "LANGCHAIN_VERBOSE",
];

/** Prompts hold the code under review, so a variable that was set for another program must not turn tracing on. */
export function setTracing(on: boolean): void {
  for (const name of SWITCHES) delete process.env[name];
  if (on) process.env.LANGSMITH_TRACING = "true";
}
