export { createEmbeddedModel, type EmbeddedModelSettings } from "./chat-model.js";
export { resolveEmbeddedName } from "./default-model.js";
export { createEmbeddedEmbedder, type EmbeddedEmbedderSettings } from "./embedder.js";
