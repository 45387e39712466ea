export { createEmbeddedModel } from "./chat-model.js";
export { resolveEmbeddedName } from "./default-model.js";
export { createEmbeddedEmbedder } from "./embedder.js";
