// The graph that langgraph.json hands to LangGraph Studio. Studio passes no arguments, so the model comes from the
// environment: VULMOOT_MODEL=ollama:phi4:14b npx @langchain/langgraph-cli dev
import { createDebateGraph, createPanel } from "vulmoot";

const { VULMOOT_MODEL: model, VULMOOT_BASE_URL: baseUrl } = process.env;

export const graph = createDebateGraph({ agents: await createPanel({ model, baseUrl }) }).compile();
