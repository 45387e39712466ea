// Gives the inductive agent its precedents from a LangChain vector store of your own.
// npm install && node index.mjs [PROVIDER:NAME [BASE_URL]]
import { HNSWLib } from "@langchain/community/vectorstores/hnswlib";
import { createDebateGraph, createPanel, fromVectorStore } from "vulmoot";

const [model, baseUrl] = process.argv.slice(2);
const pairs = [
  {
    id: "early-free",
    cwe: ["CWE-416"],
    vulnerable: "int finish(struct job *job) { free(job); return job->id; }",
    fixed: "int finish(struct job *job) { int id = job->id; free(job); return id; }",
  },
  {
    id: "unbounded-copy",
    cwe: ["CWE-787"],
    vulnerable: "void show(const char *name) { char copy[8]; strcpy(copy, name); puts(copy); }",
    fixed: 'void show(const char *name) { char copy[8]; snprintf(copy, sizeof copy, "%s", name); puts(copy); }',
  },
];
const code = "void log_user(const char *name) { char user[32]; strcpy(user, name); puts(user); }";

// Counting words keeps the example free of keys and downloads. Put any LangChain Embeddings in its place.
const words = (text) => text.match(/\w+/g) ?? [];
const vocabulary = [...new Set(pairs.flatMap(({ vulnerable }) => words(vulnerable)))];
const embed = (text) => vocabulary.map((word) => words(text).filter((other) => other === word).length);
const embeddings = { embedQuery: async (text) => embed(text), embedDocuments: async (texts) => texts.map(embed) };

const documents = pairs.map((pair) => ({ pageContent: pair.vulnerable, metadata: pair }));
const store = await HNSWLib.fromDocuments(documents, embeddings);
const knowledge = { pairs: fromVectorStore("my-pairs", store, (document) => document.metadata) };

const agents = await createPanel({ model, baseUrl, knowledge });
const { decision, turns } = await createDebateGraph({ agents }).compile().invoke({ code });
console.log(`precedent: ${turns.find(({ agent }) => agent === "inductive").references?.[0]?.id}`);
console.log(decision);
